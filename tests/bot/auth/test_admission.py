from dataclasses import replace

from adapters.port import Said, User
from adapters.settings import AllowList


async def test_a_dm_is_open_only_to_the_members_of_a_server_that_is_still_listed(chat):
    chat.app.platforms.add(chat.platform, AllowList(spaces=["acme", "globex"]))
    for user, space in (("uma", "acme"), ("vic", "globex")):
        await chat.join(space, user)
        channel = replace(chat.platform.chat(user, space), space=space)
        await chat.after(chat.app.bot.deliver(Said(channel, User(user), "1", "hi", addressed=False)))
        assert (await chat.dm(user, "remember: my desk is by the window")).outcome == "saved"

    chat.app.platforms.add(chat.platform, AllowList(spaces=["acme"]))

    assert (await chat.dm("uma", "remember: I cycle to work")).outcome == "saved"
    assert (await chat.dm("vic", "remember: I cycle to work")).outcome == "ignored"
    assert "not open to everyone" in chat.platform.sent[-1].reply.text


async def test_a_dm_opens_once_the_platform_tells_a_known_channels_server(chat):
    await chat.join("eng", "uma")
    chat.app.platforms.add(chat.platform, AllowList(spaces=["acme"]))
    assert (await chat.dm("uma", "remember: I cycle to work")).outcome == "ignored"

    await chat.app.bot.describe([replace(chat.platform.chat("uma", id), space="acme") for id in ("eng", "unheard")])

    assert (await chat.dm("uma", "remember: I cycle to work")).outcome == "saved"
    assert await chat.core.directory.find_group("test", "unheard") is None
