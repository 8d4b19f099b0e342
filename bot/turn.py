"""One exchange: what was asked, by whom and where, and what the bot makes of it."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from adapters.port import Address, Button, File, Link, Reply
from bot.config import DEFAULT_PERSONA, Settings
from bot.language.dates import Conventions
from bot.language.intents import Command, Intent
from bot.language.wording import Wording
from bot.platforms import Platforms
from memory.access import View
from memory.core import Core
from memory.model import Group, Memory, Message, Person, Role, Topic
from memory.outcomes import Resolution
from memory.store.dialogue import Dialogue
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Act


class Outcome(StrEnum):
    SAVED = "saved"
    UNCHANGED = "unchanged"
    UPDATED = "updated"
    FORGOTTEN = "forgotten"
    MOVED = "moved"
    RESTORED = "restored"
    ARCHIVED = "archived"
    ERASED = "erased"
    LISTED = "listed"
    AMBIGUOUS = "ambiguous"
    NOT_FOUND = "not_found"
    REFUSED = "refused"
    ANSWERED = "answered"
    DONE = "done"
    IGNORED = "ignored"


@dataclass(frozen=True, slots=True)
class Proposed:
    """What a message was taken to do to one memory."""

    id: str
    revision: int
    intent: Intent
    """`correct`, `forget` or `archive`."""
    text: str = ""
    """The memory as it would become. It is empty if all of it goes, or if the new words have no plain place in it."""
    parts: tuple[str, ...] = ()
    """Where the facts that go begin."""


class Gesture(StrEnum):
    REACTION = "reaction"
    MENU = "menu"


@dataclass(frozen=True, slots=True)
class Request:
    """A command, and what the person has since answered to the bot's questions about it."""

    command: Command
    said_at: datetime
    """Relative dates count from here."""
    literal: bool = False
    """It came in slash form, so its options mean exactly what they say."""
    quote: str = ""
    lead: str = ""
    """What the message said before it pointed at "that": the first half of "Bo has left, so delete that"."""
    chosen: str = ""
    """The id of the candidate that they picked."""
    also_chosen: tuple[str, ...] = ()
    """Where they picked several, the others."""
    resolution: Resolution | None = None
    insisted: bool = False
    confirmed: bool = False
    merges: tuple[tuple[str, int, str, int], ...] = ()
    messages: tuple[int, ...] = ()
    """The keys of the messages that were offered, where the target is talk."""
    revision: int | None = None
    """With `chosen`, the change that an undo button belongs to, or the text that `parts` lie in."""
    parts: tuple[str, ...] = ()
    """Where the facts that they picked begin, in the memory that is `chosen`."""
    approved: str = ""
    """The corrected text that they were shown."""
    asked_in: int | None = None
    """The key of the message that a search button belongs to."""
    day: int | None = None
    """Which of the days on offer they meant, from 0."""
    asked_on: date | None = None
    """Their day when those were offered."""
    zone: str = ""
    """The time zone that they gave when asked."""
    meant: tuple[str, ...] = ()
    """For each name of a statement that members share, the id of the one that they meant, or nothing."""
    proposed: tuple[Proposed, ...] = ()
    """For a change in the speaker's own words, what becomes of each memory that may be `chosen`."""
    gesture: Gesture | None = None
    """How they pointed at the message to remember, if not in words."""
    media: bool = False
    """What they want remembered is a picture, a recording or a file."""


class QuestionKind(StrEnum):
    PICK = "pick"
    PART = "part"
    REPLACE = "replace"
    INSIST = "insist"
    CONFIRM = "confirm"
    MORE = "more"
    DAY = "day"
    ZONE = "zone"
    WHO = "who"
    RECEIVER = "receiver"
    SAVE = "save"
    REACH = "reach"


@dataclass(frozen=True, slots=True)
class Question:
    """What the bot waits to hear. The answer completes the request, which is then run again from the start."""

    asking: QuestionKind
    request: Request
    ids: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """Where the ids are people's, what they were offered as."""
    about: tuple[int, int] = (0, 0)
    """Where their name stands in the command's text."""

    def dump(self) -> str:
        return _QUESTION.dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def load(stored: str) -> "Question":
        return _QUESTION.validate_json(stored)


_QUESTION = TypeAdapter(Question)


@dataclass(frozen=True, slots=True)
class Turn:
    core: Core
    settings: Settings
    platforms: Platforms
    address: Address
    t: Wording
    view: View
    topic: Topic
    message: Message
    dialogue: Dialogue
    mentions: tuple[Person, ...] = ()
    cut: bool = False
    """The message was too long, and its end was not read."""
    locale: str = ""
    """The speaker's, as the platform gives it."""
    reading: Judgement[Act] | None = None
    """What the reader made of a message in which the grammar found no command. None while the reader is down."""

    @property
    def zone(self) -> str:
        return zone_of(self.view.asker, self.settings)

    @property
    def conventions(self) -> Conventions:
        return conventions_of(self.view.asker, self.settings, self.locale)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.zone)).date()

    def seeing(self, view: View) -> "Turn":
        return replace(self, view=view)

    async def link(self, message: Message) -> str | None:
        """The address of a message of this place, if it has one. A reply that quotes the message shows it as a link."""
        return (await self.links([message.key])).get(message.key)

    async def links(self, keys: Collection[int]) -> dict[int, str]:
        """Like `link`, for many messages by their keys."""
        chat, found = self.address.chat, await self.core.history.whereabouts(self.view, keys)
        link = self.platforms.adapters[chat.platform].link
        return {key: url for key, at in found.items() if (url := link(replace(chat, thread=at.thread), at.id))}


def zone_of(person: Person, settings: Settings) -> str:
    return person.preferences.timezone or person.profile_timezone or settings.timezone


def conventions_of(person: Person, settings: Settings, locale: str = "") -> Conventions:
    known = bool(person.preferences.timezone or person.profile_timezone) or "timezone" in settings.model_fields_set
    return Conventions.of(zone_of(person, settings), locale, quarters_from=settings.quarters_from, zone_known=known)


def persona_of(person: Person) -> str:
    return person.preferences.persona or DEFAULT_PERSONA


async def dm_view(core: Core, person: Person, also: Group | None = None) -> View:
    """The view from a person's DM with their persona. `also` is a group that they want to keep something for."""
    return await core.gate.dm(person, also=also, to_workspace=True, persona=persona_of(person))


@dataclass(frozen=True, slots=True)
class Response:
    outcome: Outcome
    text: str = ""
    reason: str | None = None
    shown: tuple[Memory, ...] = ()
    """Listed, offered, or just changed."""
    used: tuple[Memory, ...] = ()
    """Drawn on by an answer."""
    also_held: tuple[Memory, ...] = ()
    """Any other memory whose words are in the text, as it was when they were taken."""
    quoted: tuple[int, ...] = ()
    """The keys of the earlier messages that it was made from."""
    role: Role = Role.NOTICE
    files: tuple[File, ...] = ()
    buttons: tuple[Button, ...] = ()
    quiet: bool = False
    question: Question | None = None
    listed: tuple[str, ...] | None = None
    """The ids that numbers will stand for from here on."""
    touched: Memory | None = None
    """What "that one" will mean from here on."""
    prompt: tuple[dict[str, str], ...] = ()
    intent: Intent = Intent.CHAT
    language: str = ""
    links: tuple[Link, ...] = ()
    """The addresses of the `quoted` messages. The replier fills them in."""
    then: Callable[[], Awaitable["Response"]] | None = None
    """Runs the commands that came with a model's words. Their confirmation is a message of its own."""

    @property
    def reply(self) -> Reply:
        return Reply(self.text, self.buttons, self.files, self.quiet, self.links)


IGNORED = Response(Outcome.IGNORED)
