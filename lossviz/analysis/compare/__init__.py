"""Several losses on one axis, and two models on one table of targets."""
