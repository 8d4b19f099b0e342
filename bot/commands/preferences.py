"""`set`, and starting a new topic."""

from collections.abc import Sequence

from adapters.port import Reply
from bot.commands.phrasing import Stop, lines
from bot.commands.privately import send_privately
from bot.commands.refusals import refusal
from bot.language.wording import LOCALES, N_, Wording, find_locale, wording
from bot.language.zones import find_zone, near_zones
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.core import Core
from memory.model import Person, Scope

BAD_VALUE = "bad_value"
GENDERS = ("female", "male", "neutral")
_UNSET = "auto"
SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_SWITCHES = {
    ("learning", True): N_("Learning is on: I may pick up lasting things that you say about yourself."),
    ("learning", False): N_("Learning is off for you, everywhere. I keep only what you ask me to."),
    ("history", True): N_("History is on: I can find what you said earlier in a conversation."),
    ("history", False): N_(
        "History is off: your messages are wiped as they leave the recent window or after a day, and the older ones are gone."
    ),
    ("sharing", True): N_("Sharing is on: every persona uses all of your private memories."),
    ("sharing", False): N_("Sharing is off: each persona uses only the private memories formed with it."),
}
_KEYS = ("language", "gender", "timezone", "learning", "history", "sharing")


async def set_preference(turn: Turn, request: Request) -> Response:
    if not request.command.key:
        return await _settings(turn)
    access.check_add(turn.view, turn.view.shelf(Scope.PUBLIC))
    key = request.command.key.casefold()
    value = read_setting(turn.t, key, request.command.text.strip())
    if not request.confirmed and (warning := await history_warning(turn, request)):
        return warning
    t = wording(value) if key == "language" and isinstance(value, str) else turn.t
    text = await change_setting(turn.core, turn.view.asker, t, key, value)
    return Response(Outcome.DONE, text, quiet=True, language=t.language)


async def change_setting(core: Core, person: Person, t: Wording, key: str, value: str | bool | None) -> str:
    """Store what `read_setting` returned, and return the confirmation."""
    await core.directory.set_preferences(person, **{key: value})
    if (key, value) == ("history", False):
        await core.recording.drop_history(person)
    if isinstance(value, bool):
        return t(_SWITCHES[key, value])
    return t("Set {key} to {value}.", key=key, value=value or _UNSET)


async def history_warning(turn: Turn, request: Request) -> Response | None:
    """Ask first, if the command turns history off and that would wipe messages."""
    command = request.command
    if (command.key.casefold(), SWITCH.get(command.text.strip().casefold())) != ("history", False):
        return None
    if not (text := await history_loss(turn.core, turn.view.asker, turn.t)):
        return None
    return Response(Outcome.AMBIGUOUS, text, question=Question(QuestionKind.CONFIRM, request), quiet=True)


async def history_loss(core: Core, person: Person, t: Wording) -> str:
    """The question to ask before history is turned off, or nothing if no message would be wiped."""
    if not (count := await core.recording.count_history(person)):
        return ""
    return t.plural(
        "Turning history off wipes {count} earlier message of yours, in groups too, and cannot be undone. Shall I?",
        "Turning history off wipes {count} earlier messages of yours, in groups too, and cannot be undone. Shall I?",
        count,
    )


def spelled_settings(person: Person) -> dict[str, str]:
    """Each setting's value, as `read_setting` takes it."""
    values = {key: getattr(person.preferences, key) for key in _KEYS}
    return {key: {True: "on", False: "off", None: _UNSET}.get(value, value) for key, value in values.items()}


async def _settings(turn: Turn) -> Response:
    """List the settings. In a group they are sent privately, since its members may see the reply."""
    text = lines(
        turn.t("Your settings:"),
        *(f"• {key}: {value}" for key, value in spelled_settings(turn.view.asker).items()),
        turn.t("To change one, tell me, or say “/memory set” with its name and a value."),
    )
    if turn.view.group:
        await send_privately(turn, Reply(text))
        text = turn.t("I have sent you your settings privately.")
    return Response(Outcome.LISTED, text, quiet=True)


async def new_topic(turn: Turn, request: Request) -> Response:
    await turn.core.recording.close_topic(turn.view)
    return Response(Outcome.DONE, turn.t("New topic. I leave the earlier messages behind, and keep the memories."))


def read_setting(t: Wording, key: str, typed: str) -> str | bool | None:
    """Return the value to store. Raises `Stop` with the values that are allowed."""
    word = typed.casefold()
    if key not in _KEYS:
        raise _not_allowed(t("There is no setting “{key}”.", key=key), t, _KEYS)
    if (key, True) in _SWITCHES:
        value: str | bool | None = SWITCH.get(word)
        allowed: Sequence[str] = ("on", "off")
    elif word == _UNSET:
        return None
    elif key == "language":
        value, allowed = find_locale(typed), (*LOCALES, _UNSET)
    elif key == "gender":
        value, allowed = word if word in GENDERS else None, (*GENDERS, _UNSET)
    else:
        value = find_zone(typed)
        allowed = () if value else near_zones(typed) or ("Europe/Paris", "Asia/Tokyo", "UTC+8")
    if value is None:
        raise _not_allowed(t("I cannot set {key} to “{value}”.", key=key, value=typed[:80]), t, allowed)
    return value


def _not_allowed(what: str, t: Wording, allowed: Sequence[str]) -> Stop:
    return Stop(refusal(BAD_VALUE, lines(what, t("Try {choices}.", choices=t.listing(allowed, "or")))))
