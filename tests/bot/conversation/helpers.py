import asyncio
from contextlib import asynccontextmanager

from tests.bot.conversation.provider import Calls, Pause


async def pass_time(chat, count, user="cho", group="eng"):
    """Push what was said out of the recent window."""
    for number in range(count):
        await chat.talk(user, group, "ok" if number % 2 else "hmm")


async def ended(chat, action):
    """The response to one event, without waiting for others that are under way."""
    response = asyncio.get_running_loop().create_future()
    chat.app.worker.observers.append(lambda _, ending: response.done() or response.set_result(ending))
    await action
    return await asyncio.wait_for(response, 20)


@asynccontextmanager
async def while_the_model_writes(chat, action, before="", after=""):
    """Runs the block between the two parts of the model's answer, and then waits for the reply."""
    pause = Pause()
    chat.model.script.appendleft([before, pause, after])
    await action
    await asyncio.wait_for(pause.reached.wait(), 20)
    try:
        yield
    finally:
        pause.over.set()
    await chat.app.worker.lanes.idle()


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110 (the simulated platform has no event to wait on)
            await asyncio.sleep(0.01)


def sent(chat):
    return [each.reply.text for each in chat.platform.sent]


def prompt_of(response):
    return "\n".join(line["content"] for line in response.prompt)


def calling(*calls, saying="", otherwise="Just talking."):
    """A model that finds these commands in a message, both as it replies and in the second reading."""

    def answer(seen):
        if "command" in seen.tools:
            return [saying, *(Calls("command", {"action": call.name}) for call in calls)]
        return list(calls) if calls[0].name in seen.tools else otherwise

    return answer


def look_up(kind, query=""):
    return Calls("look_up", {"kind": kind, "query": query})
