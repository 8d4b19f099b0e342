"""Reading and writing the languages that the bot speaks. Each has a folder of data here."""

from pathlib import Path

from memory.languages import LanguagePacks

packs = LanguagePacks(Path(__file__).parent)
