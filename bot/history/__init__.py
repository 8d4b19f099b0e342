"""Reading what a platform has kept: what the bot missed while it was away, and what was said before it came."""
