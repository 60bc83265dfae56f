"""What was known on a date: the one way to features, for training, scoring and checks."""
