"""The tools, through the official client."""

from tests.bot.mcp.clients import ask, client_of, refusal, texts


async def test_a_memory_goes_through_its_life_and_the_chat_sees_it(chat):
    async with client_of(chat, "ana") as ana:
        assert {tool.name for tool in (await ana.list_tools()).tools} == {
            "recall",
            "search",
            "catchup",
            "remember",
            "correct",
            "forget",
            "list",
            "brief",
            "owners",
            "handover",
        }
        saved = await ask(ana, "remember", text="I am allergic to kiwi")
        id = saved["memory"]["id"]
        assert (saved["outcome"], saved["memory"]["scope"], saved["memory"]["kind"]) == ("saved", "private", "profile")
        assert (await ask(ana, "remember", text="i am allergic to KIWI"))["outcome"] == "unchanged"
        assert "kiwi" in (await chat.dm("ana", "what am I allergic to?")).text
        corrected = await ask(ana, "correct", id=f"#{id}", text="I am allergic to mango")
        assert texts(corrected["replaced"]) == ["I am allergic to kiwi"]
        assert texts((await ask(ana, "recall", query="我对什么过敏?"))["relevant"]) == ["I am allergic to mango"]
        assert (await ask(ana, "forget", id=id))["outcome"] == "forgotten"
        assert (await ask(ana, "list"))["total"] == 0
        assert "not_found" in await refusal(ana, "correct", id=id, text="I am allergic to nuts")


async def test_it_sees_what_the_dm_sees_and_the_rest_does_not_exist(chat):
    hidden = [
        await chat.dm("ben", "remember that I am afraid of geese"),
        await chat.dm("ben", "/memory remember scope:public I prefer tea"),
        await chat.mention("ana", "eng", "remember that releases are on Tuesday"),
    ]
    await chat.mention("ana", "ops", "/memory remember scope:local I run the pager rota")
    async with client_of(chat, "ana") as ana:
        [own] = (await ask(ana, "list"))["memories"]
        assert (own["text"], own["group"]) == ("I run the pager rota", "ops")
        assert (await ask(ana, "recall", query="geese, tea and releases <@ben>"))["relevant"] == []
        absent = await refusal(ana, "forget", id="zzzzzz")
        for id in (response.shown[0].id for response in hidden):
            assert await refusal(ana, "forget", id=id) == absent
            assert "not_found" in await refusal(ana, "correct", id=id, text="changed")
            assert "not_found" in await refusal(ana, "remember", text="I like jam", replace=[id])
        assert (await ask(ana, "recall", query="who runs the pager rota?"))["relevant"] == [own]
        await chat.after(chat.platform.leave("ops", "ana"))
        assert (await ask(ana, "recall", query="who runs the pager rota?"))["relevant"] == []


async def test_local_needs_one_of_the_persons_own_groups(chat):
    async with client_of(chat, "ben") as ben:
        assert (await ask(ben, "remember", text="I review the migrations", group="#eng"))["memory"]["scope"] == "local"
        not_in = await refusal(ben, "remember", text="I own the pager", group="ops")
        assert not_in == await refusal(ben, "remember", text="I own the pager", group="nowhere")
        assert "group_only" in await refusal(ben, "remember", text="I own the pager", scope="local")
        await refusal(ben, "remember", text="Releases are on Friday", scope="group")
    assert await chat.texts() == ["I review the migrations"]


async def test_a_secret_is_refused_whoever_insists(chat):
    async with client_of(chat, "ana") as ana:
        id = (await ask(ana, "remember", text="I play the oboe"))["memory"]["id"]
        for tool, more in (("remember", {"insist": True}), ("correct", {"id": id})):
            told = await refusal(ana, tool, text="my password is Tr0ub4dor99", **more)
            assert "secret: " in told
            assert "Tr0ub4dor99" not in told
    assert chat.files_holding("Tr0ub4dor99") == []


async def test_a_doubt_can_be_overruled(chat):
    async with client_of(chat, "ana") as ana:
        text = "I think maybe the outage was caused by DNS"
        assert "guess: " in await refusal(ana, "remember", text=text)
        assert (await ask(ana, "remember", text=text, insist=True))["outcome"] == "saved"


async def test_unsure_changes_nothing_until_it_is_answered(chat):
    trip = "I will be in Lisbon from {} March".format
    async with client_of(chat, "ana") as ana:
        first = (await ask(ana, "remember", text=trip("2 to 5")))["memory"]
        assert first["days"] == {"start": "2027-03-02", "until": "2027-03-05", "phase": "upcoming"}
        unsure = await ask(ana, "remember", text=trip("12 to 15"))
        assert (unsure["outcome"], unsure["rivals"], await chat.texts()) == ("unsure", [first], [trip("2 to 5")])
        await ask(ana, "remember", text=trip("12 to 15"), replace=[first["id"]])
        await ask(ana, "remember", text=trip("22 to 25"), keep_both=True)
        assert await chat.texts() == [trip("12 to 15"), trip("22 to 25")]
        assert "bad_dates" in await refusal(ana, "remember", text="On leave", start="2027-05-09", until="2027-05-01")


async def test_one_fact_is_corrected_or_forgotten_and_the_others_stay(chat):
    async with client_of(chat, "ana") as ana:
        id = (await ask(ana, "remember", text="my desk is 14, my locker is 88 and my badge is 5120"))["memory"]["id"]
        await ask(ana, "correct", id=id, text="my locker is 90")
        await ask(ana, "correct", id=id, text="15", fact="desk")
        await ask(ana, "forget", id=id, fact="badge")
        assert "ambiguous" in await refusal(ana, "correct", id=id, text="the lift is broken")
        assert "ambiguous" in await refusal(ana, "forget", id=id, fact="bicycle")
        assert await chat.texts() == ["my desk is 15, my locker is 90"]
        await ask(ana, "correct", id=id, text="I have no desk", whole=True)
        assert await chat.texts() == ["I have no desk"]


async def test_search_and_catchup_read_the_persons_own_dm_and_nothing_else(chat):
    own = "The plumber has moved his visit to Thursday at 3pm"
    await chat.dm("ana", own, "plumbing")
    await chat.dm("ana", "remember: the stopcock is under the sink")
    await chat.dm("ben", "My plumber has moved his visit to Friday at 9am")
    await chat.talk("ana", "eng", "The office plumber has moved his visit to Monday at 8am")
    await chat.settle()

    async with client_of(chat, "ana") as ana:
        for found in await ask(ana, "search", query="plumber"), await ask(ana, "catchup"):
            assert texts(found["messages"]) == [own]
            assert texts(found["memories"]) == ["the stopcock is under the sink"]
        assert (await ask(ana, "catchup", period="last week"))["messages"] == []
        assert "bad_dates" in await refusal(ana, "catchup", period="banana")
    async with client_of(chat, "cho") as cho:
        assert (await ask(cho, "search", query="plumber"))["messages"] == []
