"""The control group: who is held back from the calls, and what that does to the labels."""
