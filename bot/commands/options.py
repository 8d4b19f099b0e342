"""The commands' options, as a platform's own menu asks for them."""

from dataclasses import replace

from adapters.menu import MenuCommand, MenuOption
from bot.language.wording import N_

_SCOPES = {
    "group": N_("This group"),
    "workspace": N_("The whole workspace"),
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

TARGET = MenuOption("target", N_("The memory: its #id, or words from it"), required=True, autocomplete=True)
_SCOPE = MenuOption("scope", N_("Where it is used"), "scope:{}", choices=_SCOPES)
_WORDS = MenuOption("words", N_("Words to look for"))

REMEMBER = (
    _SCOPE,
    MenuOption("kind", N_("What kind of memory it is"), "kind:{}", choices=_KINDS),
    MenuOption("type", N_("What kind of dated event it is"), "type:{}", choices=_TYPES),
    MenuOption("from", N_("First day (YYYY-MM-DD)"), "from:{}"),
    MenuOption("until", N_("Last day (YYYY-MM-DD)"), "until:{}"),
    MenuOption("show", N_("Use it from this day (YYYY-MM-DD)"), "show:{}"),
    MenuOption("keep", N_("Use it until this day (YYYY-MM-DD)"), "keep:{}"),
    MenuOption("text", N_("What to remember"), required=True),
)
CORRECT = (TARGET, MenuOption("text", N_("What it should say"), "=> {}", True))
MOVE = (TARGET, replace(_SCOPE, required=True))
RESTORE = (replace(TARGET, autocomplete=False), _SCOPE)  # Only active memories are suggested.
LIST = (
    _SCOPE,
    MenuOption("page", N_("Which page"), "page:{}", type="integer"),
    MenuOption("member", N_("Whose memories"), "<@{}>", type="user"),
    _WORDS,
)
CATCHUP = (MenuOption("period", N_("Such as “yesterday”, “last week” or “thread”")),)
HANDOVER = (
    MenuOption("member", N_("Who is handing over"), "<@{}>", required=True, type="user"),
    MenuOption("to", N_("Who is taking over"), "<@{}>", type="user"),
)
SEARCH = (replace(_WORDS, required=True),)
INDEX = {
    "show": MenuCommand(N_("Show the index"), spelling=""),
    "tidy": MenuCommand(N_("Put the index in order")),
    "add": MenuCommand(N_("Put memories on the index"), (replace(_WORDS, required=True),)),
    "move": MenuCommand(
        N_("Move an entry of the index"),
        (TARGET, MenuOption("position", N_("Its new position"), required=True, type="integer")),
    ),
}
NAME = (
    TARGET,
    MenuOption("name", N_("Its new name"), "=> {}", True),
    MenuOption("hint", N_("When it applies"), ": {}"),
)
SET = (
    MenuOption("key", N_("Which setting"), choices=_KEYS),
    MenuOption("value", N_("Its value")),
)
PERSONA = (MenuOption("name", N_("Which persona")),)
EXPORT = (
    MenuOption("format", N_("File format"), choices=_FORMATS),
    replace(_SCOPE, choices={"workspace": _SCOPES["workspace"]}),
)
HISTORY = (MenuOption("action", N_("What to do"), choices={"start": N_("Start"), "stop": N_("Stop")}),)
HELP = (MenuOption("about", N_("What to show instead of examples"), choices={"all": N_("Every command")}),)
TOKEN = (MenuOption("action", N_("What to do instead"), choices={"revoke": N_("Revoke")}),)
