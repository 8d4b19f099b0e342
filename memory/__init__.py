"""The memory core."""
