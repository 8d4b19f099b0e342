"""Ranking messages and memories together, by the chance that each answers a question. It does no I/O."""
