"""Finding things, by their words and by their meaning."""
