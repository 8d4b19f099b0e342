"""Slash commands: one table gives both what Discord is told and the text that an invocation stands for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from discord import AppCommandOptionType as Type
from discord import Locale

from adapters.setup import COMMANDS
from adapters.text import N_

Json = dict[str, Any]
Translations = Callable[[str], dict[str, str]]

MAX_LABEL = 100
# In servers and the bot's DM. Installed for a person, the commands would follow them to servers without the bot.
_OFFERED = {"type": 1, "contexts": [0, 1], "integration_types": [0]}
_LOCALES = {locale.value: locale.value for locale in Locale} | {"zh_Hans": "zh-CN", "zh_Hant": "zh-TW"}


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    description: str
    spelling: str = "{}"
    """How its value is written in the command's text."""
    required: bool = False
    type: Type = Type.string
    choices: Mapping[str, str] = field(default_factory=dict)
    autocomplete: bool = False


@dataclass(frozen=True, slots=True)
class MenuCommand:
    description: str
    options: tuple[Option, ...] = ()
    """In the order that the text has them."""
    spelling: str | None = None
    """Its words in the text, where those are not its name."""
    subcommands: Mapping[str, "MenuCommand"] = field(default_factory=dict)


_SCOPES = {
    "group": N_("This group"),
    "public": N_("Public"),
    "private": N_("Private"),
    "local": N_("Mine, in this group"),
}
_KINDS = {
    "rule": N_("Rule"),
    "style": N_("Reply style"),
    "correction": N_("Correction"),
    "profile": N_("About me"),
    "duty": N_("Duty"),
    "fact": N_("Fact"),
}
_TYPES = {
    "travel": N_("Travel"),
    "stay": N_("Stay"),
    "appointment": N_("Appointment"),
    "health": N_("Health"),
    "family": N_("Family"),
    "work": N_("Work"),
    "preference": N_("Preference"),
    "commitment": N_("Commitment"),
}
_KEYS = {
    "language": N_("Language"),
    "gender": N_("Gender"),
    "timezone": N_("Time zone"),
    "learning": N_("Learning"),
    "history": N_("History"),
    "sharing": N_("Sharing between personas"),
}
_FORMATS = {"json": "JSON", "markdown": "Markdown", "csv": "CSV"}

_TARGET = Option("target", N_("The memory: its #id, or words from it"), required=True, autocomplete=True)
_SCOPE = Option("scope", N_("Where it is used"), "scope:{}", choices=_SCOPES)
_WORDS = Option("words", N_("Words to look for"))
_FORGET = MenuCommand(COMMANDS["forget"], (_TARGET,))
_REMEMBER = MenuCommand(
    COMMANDS["remember"],
    (
        _SCOPE,
        Option("kind", N_("What kind of memory it is"), "kind:{}", choices=_KINDS),
        Option("type", N_("What kind of dated event it is"), "type:{}", choices=_TYPES),
        Option("from", N_("First day (YYYY-MM-DD)"), "from:{}"),
        Option("until", N_("Last day (YYYY-MM-DD)"), "until:{}"),
        Option("show", N_("Use it from this day (YYYY-MM-DD)"), "show:{}"),
        Option("keep", N_("Use it until this day (YYYY-MM-DD)"), "keep:{}"),
        Option("text", N_("What to remember"), required=True),
    ),
)
_LIST = (
    _SCOPE,
    Option("page", N_("Which page"), "page:{}", type=Type.integer),
    Option("member", N_("Whose memories"), "<@{}>", type=Type.user),
    _WORDS,
)
_INDEX = {
    "show": MenuCommand(N_("Show the index"), spelling=""),
    "tidy": MenuCommand(N_("Put the index in order")),
    "add": MenuCommand(N_("Put memories on the index"), (replace(_WORDS, required=True),)),
    "move": MenuCommand(
        N_("Move an entry of the index"),
        (_TARGET, Option("position", N_("Its new position"), required=True, type=Type.integer)),
    ),
}
_NAME = (_TARGET, Option("name", N_("Its new name"), "=> {}", True), Option("hint", N_("When it applies"), ": {}"))
_SET = (
    Option("key", N_("Which setting"), required=True, choices=_KEYS),
    Option("value", N_("Its value"), required=True),
)
_MEMORY = {
    "remember": _REMEMBER,
    "correct": MenuCommand(N_("Correct a memory"), (_TARGET, Option("text", N_("What it should say"), "=> {}", True))),
    "forget": _FORGET,
    "list": MenuCommand(N_("List memories"), _LIST),
    "move": MenuCommand(N_("Change where a memory is used"), (_TARGET, replace(_SCOPE, required=True))),
    # What can be restored is not among the memories that are suggested.
    "restore": MenuCommand(N_("Bring a memory back"), (replace(_TARGET, autocomplete=False), _SCOPE)),
    "removed": MenuCommand(N_("List what was forgotten")),
    "archive": MenuCommand(N_("Take a memory out of use, and keep it"), (_TARGET,)),
    "erase": MenuCommand(N_("Delete a memory for good"), (_TARGET,)),
    "erase-all": MenuCommand(N_("Delete everything of yours for good"), spelling="erase all"),
    "index": MenuCommand(N_("Show the index"), subcommands=_INDEX),
    "name": MenuCommand(N_("Rename an entry of the index"), _NAME),
    "unlist": MenuCommand(N_("Take a memory off the index"), (_TARGET,)),
    "tidy": MenuCommand(N_("Merge similar memories")),
    "why": MenuCommand(N_("Show the memories behind the last reply")),
    "undo": MenuCommand(N_("Undo your last change")),
    "new": MenuCommand(N_("Start a new topic")),
    "persona": MenuCommand(N_("Show or switch the persona"), (Option("name", N_("Which persona")),)),
    "set": MenuCommand(N_("Change a setting"), _SET),
    "export": MenuCommand(N_("Get your memories as a file"), (Option("format", N_("File format"), choices=_FORMATS),)),
    "screen": MenuCommand(N_("Get a link to the Memory screen")),
    "token": MenuCommand(
        N_("Get an access token for other apps"),
        (Option("action", N_("What to do instead"), choices={"revoke": N_("Revoke")}),),
    ),
    "help": MenuCommand(N_("Show what I can do")),
}
TABLE = {"memory": MenuCommand(COMMANDS["memory"], subcommands=_MEMORY), "remember": _REMEMBER, "forget": _FORGET}


def slash_text(data: Mapping[str, Any]) -> str:
    """Raises `KeyError` for a command that is not in the table."""
    return "/" + " ".join(filter(None, _spell(data, TABLE)))


def _spell(data: Mapping[str, Any], table: Mapping[str, MenuCommand]) -> list[str]:
    command = table[data["name"]]
    head = data["name"] if command.spelling is None else command.spelling
    if command.subcommands:
        return [head, *_spell(data["options"][0], command.subcommands)]
    given = {option["name"]: option["value"] for option in data.get("options", ())}
    return [head, *(option.spelling.format(given[option.name]) for option in command.options if option.name in given)]


def being_typed(data: Mapping[str, Any]) -> str:
    """Return the text typed so far in the option that is being completed."""
    return str(data["value"]) if data.get("focused") else "".join(map(being_typed, data.get("options", ())))


def definitions(translations: Translations) -> list[Json]:
    """Return the commands as Discord registers them. Their names stay English, as on the other platforms."""
    return [_command(name, command, translations) | _OFFERED for name, command in TABLE.items()]


def _command(name: str, command: MenuCommand, translations: Translations) -> Json:
    required_first = sorted(command.options, key=lambda option: not option.required)
    return {
        "name": name,
        "type": (Type.subcommand_group if command.subcommands else Type.subcommand).value,
        **_localized("description", command.description, translations),
        "options": [_command(*sub, translations) for sub in command.subcommands.items()]
        + [_option(option, translations) for option in required_first],
    }


def _option(option: Option, translations: Translations) -> Json:
    defined: Json = {"name": option.name, "type": option.type.value, "required": option.required}
    defined |= _localized("description", option.description, translations)
    if option.choices:
        choices = option.choices.items()
        defined["choices"] = [{"value": value, **_localized("name", label, translations)} for value, label in choices]
    if option.autocomplete:
        defined["autocomplete"] = True
    if option.type is Type.integer:
        defined["min_value"] = 1
    return defined


def _localized(key: str, label: str, translations: Translations) -> Json:
    known = {_LOCALES[tag]: text[:MAX_LABEL] for tag, text in translations(label).items() if tag in _LOCALES and text}
    return {key: label, f"{key}_localizations": known}
