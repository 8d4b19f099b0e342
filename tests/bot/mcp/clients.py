import re
from contextlib import asynccontextmanager

from mcp import Client

from bot.mcp import tools
from bot.mcp.server import make_server


@asynccontextmanager
async def client_of(chat, user):
    async def dispatch(context, tool, arguments):
        return await tools.call(chat.app, await chat.core.directory.person("test", user), tool, arguments)

    async with Client(make_server(dispatch)) as client:
        yield client


async def token_for(chat, user):
    await chat.dm(user, "/memory token")
    return [found[0] for sent in chat.platform.sent if (found := re.search(r"omoide-\w+", sent.reply.text))][-1]


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def texts(memories):
    return [memory["text"] for memory in memories]
