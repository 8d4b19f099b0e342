"""An operator's commands. `bot.app.control` runs these in the bot, if there is one."""
