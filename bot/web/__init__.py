"""The web server and the Memory screen. Only `settings` and `tickets` may be imported without loading FastAPI."""
