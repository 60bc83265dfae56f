"""A description of labelled customers, in groups so large that it says nothing about any one of them."""
