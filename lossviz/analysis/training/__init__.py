"""Fitting one neuron, activation(w·x + b)."""
