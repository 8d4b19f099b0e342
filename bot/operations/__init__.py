"""What an operator asks of the store. `bot.control` runs these in the bot, if there is one."""
