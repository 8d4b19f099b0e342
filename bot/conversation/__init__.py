"""Answering whatever is not a command."""
