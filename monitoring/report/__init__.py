"""The pages that people read: the cycle's report, its email, and the model card."""
