"""The Memory screen's routes. A path begins with its place: `me`, or one of the person's groups."""
