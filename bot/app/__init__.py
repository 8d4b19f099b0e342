"""Wiring, and the socket through which commands reach a running bot."""
