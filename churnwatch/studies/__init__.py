"""Five papers' experiments, declared over the pipeline's own models, training and measures."""
