"""Keeps a model from saying that it did, or will do, what it cannot."""
