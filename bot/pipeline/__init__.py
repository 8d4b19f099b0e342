"""From a platform's event to a reply, and background work."""
