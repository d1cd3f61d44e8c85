"""Pages arrange panels, tables and plots."""
