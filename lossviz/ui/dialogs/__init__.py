"""Dialogs. None of them blocks: each calls back."""
