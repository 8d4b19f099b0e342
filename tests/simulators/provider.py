"""A model provider on loopback. It says what a test scripts, unless the real service would refuse the request."""

from collections import deque
from contextlib import asynccontextmanager

from aiohttp import web

from tests.simulators.provider_rules import Lenient
from tests.simulators.provider_script import Calls, Cut, Drops, Fails, Pause, Seen

_REPLY_TOKENS = 7


class Provider:
    """An answer is text, a step from `provider_script`, a list of those to stream in turn, or a function of the request."""

    def __init__(self, service):
        self.service = service
        self.seen = []
        self.script = deque()
        self.otherwise = "Mm."
        self.url = ""

    def will(self, *answers):
        self.script.extend(answers)

    async def handle(self, request):
        if request.path not in self.service.paths:
            return web.Response(status=404, text="404 page not found")
        headers = {name.lower(): value for name, value in request.headers.items()}
        seen = self.service.reads(Seen(request.path, await request.json(), headers))
        self.seen.append(seen)
        answer = next(self.service.refusals(seen), None) or (self.script.popleft() if self.script else self.otherwise)
        answer = answer(seen) if callable(answer) else answer
        if isinstance(answer, Fails):
            body = self.service.error_body(answer)
            return web.json_response(body, status=answer.status, headers={"retry-after-ms": "1"})
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        await self._stream(seen, answer if isinstance(answer, list) else [answer], response, request.transport)
        return response

    async def _stream(self, seen, steps, response, transport):
        wire, thinking, cap = self.service.wire(seen), self.service.thinking_tokens(seen), self.service.cap(seen)
        await response.write(wire.start(self.service.input_tokens(seen)) + (wire.think() if thinking else b""))
        cut = False
        for step in steps if thinking < cap else [Cut()]:
            match step:
                case Pause():
                    step.reached.set()
                    await step.over.wait()
                case Drops():
                    transport.abort()
                    return
                case Cut():
                    cut = True
                case Calls():
                    await response.write(wire.call(step))
                case _:
                    await response.write(wire.text(step))
        await response.write(wire.end(min(thinking + _REPLY_TOKENS, cap), cut))


@asynccontextmanager
async def open_provider(service=None):
    provider, app = Provider(service or Lenient()), web.Application()
    app.router.add_post("/{path:.*}", provider.handle)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    provider.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield provider
    finally:
        await runner.cleanup()
