"""What was said: recording, reading, summarizing and expiring it."""
