"""A model provider on loopback, which speaks OpenAI's and Anthropic's wire formats and says what a test scripts."""

import asyncio
import json
from collections import deque
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

from tests.support.chat import open_chat


@dataclass
class Calls:
    name: str
    arguments: dict | str = field(default_factory=dict)


@dataclass
class Fails:
    status: int
    message: str = "no"
    code: str = "error"


class Drops:
    """The connection breaks."""


class Pause:
    """Holds an answer up until the test lets it go on."""

    def __init__(self):
        self.reached = asyncio.Event()
        self.over = asyncio.Event()


@dataclass
class Seen:
    body: dict
    headers: dict

    @property
    def text(self):
        return "\n".join(
            _text(part) for part in (self.body.get("system", ""), *(m["content"] for m in self.body["messages"]))
        )

    @property
    def system(self):
        return _text(self.body.get("system") or self.body["messages"][0]["content"])


def _text(content):
    return content if isinstance(content, str) else "\n".join(block["text"] for block in content)


class Provider:
    """An answer is text, one of the classes above, a list of those to stream in turn, or a function of the request."""

    def __init__(self):
        self.seen = []
        self.script = deque()
        self.otherwise = "Mm."
        self.url = ""

    def will(self, *answers):
        self.script.extend(answers)

    async def handle(self, request):
        self.seen.append(Seen(await request.json(), {name.lower(): value for name, value in request.headers.items()}))
        answer = self.script.popleft() if self.script else self.otherwise
        answer = answer(self.seen[-1]) if callable(answer) else answer
        if isinstance(answer, Fails):
            error = {"type": "error", "error": {"type": answer.code, "code": answer.code, "message": answer.message}}
            return web.json_response(error, status=answer.status, headers={"retry-after-ms": "1"})
        wire = _Anthropic() if request.path.endswith("/messages") else _OpenAI()
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        await response.write(wire.start())
        for step in answer if isinstance(answer, list) else [answer]:
            if isinstance(step, Pause):
                step.reached.set()
                await step.over.wait()
            elif isinstance(step, Drops):
                request.transport.abort()
                return response
            else:
                await response.write(wire.call(step) if isinstance(step, Calls) else wire.text(step))
        await response.write(wire.end())
        return response


def _arguments(call):
    return call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)


class _OpenAI:
    reason = "stop"

    def start(self):
        return self._chunk({"role": "assistant"})

    def text(self, text):
        return self._chunk({"content": text})

    def call(self, call):
        self.reason = "tool_calls"
        function = {"name": call.name, "arguments": _arguments(call)}
        return self._chunk({"tool_calls": [{"index": 0, "id": "c1", "type": "function", "function": function}]})

    def end(self):
        usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
        return self._chunk({}, self.reason, usage=usage) + b"data: [DONE]\n\n"

    def _chunk(self, delta, reason=None, **more):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        chunk = {"id": "r1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice], **more}
        return f"data: {json.dumps(chunk)}\n\n".encode()


class _Anthropic:
    reason = "end_turn"

    def start(self):
        usage = {"input_tokens": 100, "output_tokens": 0}
        message = {"id": "r1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
        block = self._event("content_block_start", index=0, content_block={"type": "text", "text": ""})
        return self._event("message_start", message=message) + block

    def text(self, text):
        return self._event("content_block_delta", index=0, delta={"type": "text_delta", "text": text})

    def call(self, call):
        self.reason = "tool_use"
        block = {"type": "tool_use", "id": "c1", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": _arguments(call)}
        return (
            self._event("content_block_stop", index=0)
            + self._event("content_block_start", index=1, content_block=block)
            + self._event("content_block_delta", index=1, delta=delta)
        )

    def end(self):
        return (
            self._event("content_block_stop", index=int(self.reason == "tool_use"))
            + self._event("message_delta", delta={"stop_reason": self.reason}, usage={"output_tokens": 7})
            + self._event("message_stop")
        )

    def _event(self, type, **fields):
        return f"event: {type}\ndata: {json.dumps({'type': type, **fields})}\n\n".encode()


@asynccontextmanager
async def open_provider():
    provider, app = Provider(), web.Application()
    app.router.add_post("/v1/chat/completions", provider.handle)
    app.router.add_post("/v1/messages", provider.handle)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    provider.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield provider
    finally:
        await runner.cleanup()


def settings_for(server, provider="openai", **more):
    return {
        "provider": provider,
        "name": "scripted",
        "url": server.url + ("/v1" if provider == "openai" else ""),
        **more,
    }


@asynccontextmanager
async def open_talk(folder, embedder, model=None, **settings):
    """A chat whose bot has a scripted model, which is `chat.model`. Ana, Ben and Cho are in #eng."""
    async with (
        open_provider() as server,
        open_chat(
            folder / "data", embedder, model=settings_for(server, **{"names": False} | (model or {})), **settings
        ) as chat,
    ):
        chat.model = server
        await chat.join("eng", "ana", "ben", "cho")
        yield chat
