"""A group's people: who is meant by a name, what is about them, and what they own."""
