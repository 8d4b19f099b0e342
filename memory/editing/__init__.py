"""Changing one fact of a text and keeping the rest as it was typed. Nothing here reads or writes the store."""
