"""Reading and writing the languages that the bot speaks. Each has a folder of data here."""
