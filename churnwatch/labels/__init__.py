"""One rule for each meaning of churn."""
