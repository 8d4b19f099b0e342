"""Platforms in, platforms out. Nothing here knows about memory."""
