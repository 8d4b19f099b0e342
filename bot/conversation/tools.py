"""The memory commands as a model's tools, and reading a call back into a command. No I/O.

A model that writes a reply is offered only `COMMAND`, which names one. Their full definitions are several times the
size of a short prompt, and are sent only for the second reading.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from bot.commands.table import COMMANDS
from bot.language import phrases
from bot.language.grammar.commands import asks_for_another_answer
from bot.language.grammar.targets import read_target
from bot.language.intents import Command, Intent, Target
from bot.llm.types import Call, Tool
from memory.model import Scope

_FIELDS: Mapping[str, dict[str, Any]] = {
    "statement": {"type": "string", "description": "The statement, copied exactly from their message."},
    "target": {"type": "string", "description": 'Which memory, in words copied from their message. "" for "that one".'},
    "about": {"type": "string", "description": 'The subject, copied from their message. "" for everything.'},
    "member": {"type": "string", "description": 'Whose duties, as their message names them. "" for their own.'},
    "to": {"type": "string", "description": 'Who takes over, as their message names them. "" for nobody.'},
    "scope": {"enum": [scope.value for scope in Scope], "type": "string", "description": "Only if they name one."},
}
SPECS = {intent: spec.tool for intent, spec in COMMANDS.items() if spec.tool}
TOOLS = tuple(
    Tool(
        intent.value,
        tool.description,
        {
            "type": "object",
            "properties": {name: _FIELDS[name] for name in tool.fields},
            "required": [name for name in tool.fields if name != "scope"],
        },
    )
    for intent, tool in SPECS.items()
)
COMMAND = Tool(
    "command",
    "Only if the last message asks you to change or list your memory. Call it once for each thing asked.",
    {
        "type": "object",
        "properties": {"action": {"enum": [intent.value for intent in SPECS], "type": "string"}},
        "required": ["action"],
    },
)

_EDGE = "(?!(?<=[0-9a-z])[0-9a-z])"


class _Arguments(BaseModel):
    statement: str | None = None
    target: str | None = None
    about: str | None = None
    member: str | None = None
    to: str | None = None
    scope: Scope | None = None


def intents_of(calls: Iterable[Call]) -> list[Intent]:
    """The commands that calls of `COMMAND` name."""
    actions = (call.arguments.get("action") for call in calls)
    return [intent for action in actions for intent in SPECS if intent.value == action]


def command_of(call: Call, said: str) -> Command | None:
    """Turn a call into a command. None if it is malformed, is no command, or uses words that are not in `said`."""
    intent = Intent(call.name)
    fields = SPECS[intent].fields
    try:
        given = _Arguments.model_validate({name: call.arguments.get(name) or None for name in fields})
    except ValidationError:
        return None
    if "statement" in fields and not (given.statement or "").strip():
        return None
    text = _as_typed(given.statement or given.about or given.to or "", said)
    target = _as_typed(given.target or given.member or "", said)
    if text is None or target is None:
        return None
    command = Command(intent, text, read_target(target) if target else Target(), given.scope)
    return None if asks_for_another_answer(command) else command


def _as_typed(words: str, said: str) -> str | None:
    """Find these words in the message, allowing for changed capitals and an added full stop."""
    if not words.strip():
        return ""
    for attempt in filter(None, (words.strip(), words.strip().rstrip(".。"))):
        if found := re.search(f"{_EDGE}{re.escape(phrases.folded(attempt))}{_EDGE}", phrases.folded(said)):
            return said[found.start() : found.end()]
    return None
