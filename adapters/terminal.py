"""The terminal: one keyboard plays several people, in groups, threads and DMs, on the simulated platform."""

import asyncio
import itertools
import json
import re
import sys
import textwrap
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from adapters.port import File, Host
from adapters.simulated import BOT, Sent, SimulatedAdapter

PLATFORM = "terminal"

_FIRST_WORLD: dict[str, Any] = {"people": ["alice", "bob"], "groups": {"team": [BOT, "alice", "bob"]}}
_NAME = re.compile(r"[\w.-]{1,40}")
_MENTION = re.compile(r"(?<![0-9A-Za-z<])@([0-9A-Za-z_]+|\w+)")
_WELCOME = """\
You are {user}, in {place}. Three things to try:

  1. 记住:周报周四发             then ask: When is the weekly report sent?
  2. remember that I'm vegetarian    then :as bob and ask: Is @alice vegetarian?
  3. :dm and remember something      then :in team, and see that it stays private

:help lists the ways to move around, and /memory help what the bot can do."""
_HELP = """\
:as NAME       be someone else
:in GROUP      go to a group, which is made if it is new
:dm            go to your DM with the bot
:thread [NAME] go to a thread here, or with no name back out of it
:join [NAME]   join this group, or have someone join (bot is the bot)
:leave [NAME]  leave it, or have someone leave
:talk TEXT     say something to the others, and not to the bot
:who           see the groups and their members
:quit          stop (so does Ctrl-D)
@NAME in a message mentions someone."""


class _Mistake(Exception):
    """Something typed that the terminal cannot do."""


class Terminal(SimulatedAdapter):
    def __init__(self, host: Host, world: Path, quiet: Callable[[], Awaitable[None]]) -> None:
        """`world` keeps who is in which group between runs. `quiet` returns once the bot has nothing more to say."""
        super().__init__(PLATFORM, host)
        self._world = world
        self._quiet = quiet
        self._console = Console(highlight=False, soft_wrap=not sys.stdout.isatty())
        self._notes: list[str] = []
        self._user = "alice"
        self._group: str | None = "team"
        self._thread = ""

    def note(self, text: str) -> None:
        """Show something under the next reply that is not part of the chat."""
        self._notes.append(text)

    async def converse(self) -> None:
        """Read and answer lines until the input ends."""
        await self._load_world()
        self._print(_WELCOME.format(user=self._user, place=self._place))
        await self._show()
        async for line in self._lines():
            if line in (":quit", ":q"):
                return
            try:
                await self._act(line)
            except _Mistake as mistake:
                self._print(str(mistake), "yellow")
            await self._quiet()
            await self._show()

    @property
    def _place(self) -> str:
        return (f"#{self._group}" if self._group else "DM") + (f"/{self._thread}" if self._thread else "")

    async def _lines(self) -> AsyncIterator[str]:
        words = [*re.findall(r"^:\w+", _HELP, re.MULTILINE), "/memory", "/remember", "/forget"]
        session = PromptSession[str](completer=WordCompleter(words, sentence=True)) if sys.stdin.isatty() else None
        while True:
            prompt = f"{self._user} in {self._place}> "
            self._console.print()
            try:
                line = await session.prompt_async(prompt) if session else await _piped_line()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            if session is None:
                self._print(prompt + line)
            if line.strip():
                yield line.strip()

    async def _act(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        rest = rest.strip()
        match command:
            case ":as":
                await self._become(_name(rest))
            case ":in":
                self._group, self._thread = _name(rest), ""
                if self._group not in self.groups:
                    await self._set_member(self._user, present=True)
            case ":dm":
                self._group, self._thread = None, ""
            case ":thread":
                self._thread = rest and _name(rest)
            case ":join" | ":leave":
                await self._set_member(_name(rest or self._user), present=command == ":join")
            case ":talk":
                await self._speak(rest, addressed=False)
            case ":who":
                self._print("\n".join(f"#{name}: {', '.join(members)}" for name, members in self._members().items()))
            case _ if re.fullmatch(r":[a-z]+", command):
                self._print(_HELP)
            case _:
                await self._speak(line, addressed=True)

    async def _become(self, user: str) -> None:
        """Switch the speaker. Someone new starts out in the group where they first appear."""
        if user == BOT:
            raise _Mistake("Nobody else can be the bot.")
        self._user = user
        if self._group and user not in self._names:
            await self._set_member(user, present=True)

    async def _speak(self, text: str, *, addressed: bool) -> None:
        for who in (self._user, BOT):
            if self._group and who not in self.groups[self._group].members:
                raise _Mistake(f"{who} is not in #{self._group}. Type :join {who}")
        known = {*self._names, BOT}
        text = _MENTION.sub(lambda found: f"<@{found[1].lower()}>" if found[1].lower() in known else found[0], text)
        await self.say(self._user, text, self._group, self._thread, addressed=addressed, name=self._user.title())

    async def _set_member(self, user: str, *, present: bool) -> None:
        if self._group is None:
            raise _Mistake("Go to a group first, with :in GROUP")
        await (self.join(self._group, user, user.title()) if present else self.leave(self._group, user))
        self._print(f"{user} has {'joined' if present else 'left'} #{self._group}.", "dim")
        world = {"people": list(self._names), "groups": self._members()}
        await asyncio.to_thread(self._world.write_text, json.dumps(world), encoding="utf-8")

    def _members(self) -> dict[str, list[str]]:
        return {name: sorted(group.members) for name, group in self.groups.items()}

    async def _load_world(self) -> None:
        try:
            world = json.loads(await asyncio.to_thread(self._world.read_bytes))
        except (OSError, ValueError):
            world = _FIRST_WORLD
        self._names = {user: user.title() for user in world["people"]}
        for group, members in world["groups"].items():
            self.groups[group].members.update(members)
            for member in members:
                await self.join(group, member, member.title())
        await self._quiet()
        self.sent.clear()  # The welcome stands in for the bot's greeting.

    async def _show(self) -> None:
        while self.sent:
            await self._show_reply(self.sent.popleft())
        for note in self._notes:
            self._print(note, "dim", indent=2)
        self._notes.clear()

    async def _show_reply(self, sent: Sent) -> None:
        chat = sent.to.chat
        if (chat.is_group, chat.id) != (self._group is not None, self._group or self._user):
            self._print(f"(in #{chat.id})" if chat.is_group else f"(privately, to {chat.id})", "dim", indent=2)
        self._print(sent.reply.text, "cyan", indent=2)
        for file in sent.reply.files:
            self._print(await asyncio.to_thread(_save, file), "dim", indent=2)

    def _print(self, text: str, style: str = "", indent: int = 0) -> None:
        """Print plain text, with no markup and no control sequence."""
        text = "".join(char for char in text if char.isprintable() or char.isspace())
        if self._console.soft_wrap:
            self._console.print(Text(textwrap.indent(text, " " * indent), style))
        else:
            self._console.print(Padding(Text(text, style), (0, 0, 0, indent), expand=False))


async def _piped_line() -> str:
    line = await asyncio.to_thread(sys.stdin.buffer.readline)
    if not line:
        raise EOFError
    return line.decode("utf-8-sig", errors="replace").rstrip("\r\n")


def _name(typed: str) -> str:
    name = typed.lstrip("#@").lower()
    if not _NAME.fullmatch(name):
        raise _Mistake("That needs a name: one word, such as bob or team.")
    return name


def _save(file: File) -> str:
    """Into the current folder, and never over another file."""
    name = Path(Path(file.name).name)
    for count in itertools.count():
        path = name.with_stem(f"{name.stem}-{count}") if count else name
        try:
            with path.open("xb") as stream:
                stream.write(file.content)
        except FileExistsError:
            continue
        except OSError as error:
            return f"{path} could not be saved: {error.strerror}"
        break
    return f"saved {path}"
