"""The document, the view state, background jobs, and the panels' and pages' base classes."""
