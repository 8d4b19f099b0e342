"""Normalizing text, and cutting it into words and sentences."""
