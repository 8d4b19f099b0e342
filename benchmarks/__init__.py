"""Speed, memory and recall, as ratios to a floor or a peer in the same run. docs/performance.md has the method."""
