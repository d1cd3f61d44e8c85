"""The losses, and the kinds, options and activations that describe them."""
