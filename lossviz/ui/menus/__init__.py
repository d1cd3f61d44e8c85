"""The menus, their shortcuts and what they do."""
