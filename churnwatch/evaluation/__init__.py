"""How good a model is, measured on customers that it never saw."""
