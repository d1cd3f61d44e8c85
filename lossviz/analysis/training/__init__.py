"""Training a small network: a model, an objective made of a loss, and an optimiser."""
