"""Learning from ordinary talk: what is worth keeping without being asked."""
