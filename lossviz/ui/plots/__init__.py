"""The landscape and the curves."""
