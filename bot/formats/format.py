"""Omoide's own JSON format, which docs/import-export.md describes."""

from pydantic import TypeAdapter

from memory.transfer.records import GroupRecord, MemoryRecord, MessageRecord, PersonRecord

NAME = "omoide"
VERSION = 1
"""Moves only when an older Omoide would misread a newer file. It ignores the fields that it does not know."""

PEOPLE = TypeAdapter(PersonRecord)
GROUPS = TypeAdapter(GroupRecord)
MEMORIES = TypeAdapter(MemoryRecord)
MESSAGES = TypeAdapter(MessageRecord)

MARKDOWN_MARK = "<!-- An Omoide export, for reading. The JSON export is the one to import. -->"
