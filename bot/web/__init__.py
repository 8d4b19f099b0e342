"""The web server and the Memory screen. The screen, and FastAPI with it, is loaded at its first visit."""
