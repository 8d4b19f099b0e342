"""Speed, memory and recall, as ratios to a floor or a peer in the same run. docs/performance.md has the method."""

from bot.cli import multiply_on_one_thread

multiply_on_one_thread()  # As `omoide` does. The release and the peers inherit it.
