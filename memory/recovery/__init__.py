"""Restoring and moving a whole store, with its erasures applied again."""
