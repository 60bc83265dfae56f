"""The scikit-learn classifiers behind the families. Only fitting imports them."""
