"""The frozen Scene, and edits as functions from Scene to Scene."""
