"""The predictor, and where scores are written."""
