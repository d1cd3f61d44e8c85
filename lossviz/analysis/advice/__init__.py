"""What is probably wrong with a scene, and how to put it right."""
