"""Whether a scene is valid, and its value and gradient."""
