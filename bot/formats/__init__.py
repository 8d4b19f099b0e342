"""File formats: what can be imported and exported, and calendar files."""
