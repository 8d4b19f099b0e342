"""What a test has a simulated model answer, and what it finds that the model was shown."""

import asyncio
import json
from dataclasses import dataclass, field


@dataclass
class Calls:
    name: str
    arguments: dict | str = field(default_factory=dict)

    @property
    def json(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass
class Fails:
    status: int
    message: str = "no"
    code: str = "error"


class Drops:
    """The connection breaks."""


class Cut:
    """The answer stops here, for want of tokens."""


class Pause:
    """Holds an answer up until the test lets it go on."""

    def __init__(self):
        self.reached = asyncio.Event()
        self.over = asyncio.Event()


@dataclass
class Seen:
    """A request in any of the three wire formats."""

    path: str
    body: dict
    headers: dict

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def text(self):
        return "\n".join(_text(part) for part in (self._instructions, *self.messages))

    @property
    def system(self):
        return _text(self._instructions or self.messages[0])

    @property
    def tools(self):
        """The names of those that were offered."""
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", ())]

    @property
    def results(self):
        """What each tool call so far returned."""
        blocks = [block for each in self.messages if isinstance(each.get("content"), list) for block in each["content"]]
        kinds = {"tool", "function_call_output", "tool_result"}
        return [_text(each) for each in (*self.messages, *blocks) if kinds & {each.get("role"), each.get("type")}]

    @property
    def tokens(self):
        """The size of the request, at four bytes a token."""
        return len((self.text + json.dumps(self.body.get("tools", ""))).encode()) // 4

    @property
    def _instructions(self):
        return self.body.get("system") or self.body.get("instructions") or ""


def _text(content):
    match content:
        case str():
            return content
        case list():
            return "\n".join(map(_text, content))
        case {"text": inner} | {"content": inner} | {"output": inner}:
            return _text(inner)
    return ""
