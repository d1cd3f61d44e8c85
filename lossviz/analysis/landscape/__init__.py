"""The loss as some cells move: slices, maps, curves and descent."""
