"""What the release with schema 0002 stored still opens. The strings are as it wrote them: never change them."""

import json

import pytest
from pydantic import TypeAdapter

from adapters.port import Chat, Pressed, Said, User
from bot.language.intents import Choice
from bot.pipeline.pending_question import complete
from bot.turn import Question, QuestionKind
from memory.model import Period, Preferences
from tests.bot.conversation.provider import open_talk

LANE = '["test", "ana", ""]'
DM = '"chat":{"platform":"test","id":"ana","is_group":false},"user":{"id":"ana"}'
CHAT = '"chat":{"platform":"test","id":"eng","is_group":true,"name":"Eng","thread":"t","space":"s","parent":"p"}'
USER = '{"id":"ana","name":"Ana","username":"an","locale":"fr","timezone":"UTC","is_bot":true,"anonymous":true}'
AT = '"2026-03-02T09:00:00Z"'
EVENTS = [
    f'Said {{{CHAT},"user":{USER},"id":"1","text":"hi","addressed":false,"quote":"q","mentioned":[{USER}],"at":{AT},"token":"k"}}',
    f'Pressed {{{DM},"id":"2","data":"a:1:yes","token":"k"}}',
    f'Edited {{{DM},"id":"1","text":"hello","quote":"q"}}',
    f'Deleted {{{CHAT},"id":"1"}}',
]
COMMANDS = {
    "pick": '{"intent":"forget","target":{"id":"a1b2","number":2,"words":"the wiki"}}',
    "replace": '{"intent":"correct","text":"6432","fragment":true,"old":"5432"}',
    "insist": '{"intent":"remember","text":"I am in Lyon","scope":"local","group":"eng","kind":"fact","task":true,'
    '"type":"travel","start":"2026-03-03","until":"2026-03-04","show_from":"2026-03-01","keep_until":"2026-03-05"}',
    "confirm": '{"intent":"index","everything":true,"action":"name","position":2,"hint":"deploys","key":"k"}',
    "more": '{"intent":"list","mine":true,"page":2}',
}
ANSWERS = {"pick": 1, "replace": Choice.REPLACE, "insist": Choice.ANYWAY, "confirm": Choice.YES, "more": Choice.MORE}
REQUEST = (
    f'"said_at":{AT},"literal":true,"quote":"q","chosen":"a1b2","resolution":{{"replace":["c3d4"]}},"insisted":true,'
    '"confirmed":true,"merges":[["a1b2",1,"c3d4",2]],"revision":3'
)
PERIOD = (
    '{"type":"travel","start":"2026-03-03","until":"2026-03-04","show_from":"2026-03-01","keep_until":"2026-03-05",'
    '"zone":"Europe/Paris","title":"Trip","location":"Lyon","address":"1 rue Neuve","tags":["a"],"time_of_day":"09:30:00"}'
)
PREFERENCES = (
    '{"language":"fr","gender":"female","timezone":"Europe/Paris","persona":"coach","learning":false,"history":false,'
    '"sharing":false}'
)


def written(value):
    """A field that was renamed is dropped on reading, and so is missing here."""
    return json.loads(TypeAdapter(type(value)).dump_json(value, exclude_defaults=True))


async def test_each_kind_of_event_in_the_inbox_is_read_whole(chat):
    ended = []
    chat.app.worker.observers.append(lambda event, response: ended.append((written(event), response.reason)))
    for payload in EVENTS:
        await chat.core.inbox.accept(LANE, None, payload, chat.clock())

    await chat.after(chat.app.worker.recover())

    assert ended == [(json.loads(payload.partition(" ")[2]), None) for payload in EVENTS]


@pytest.mark.parametrize(
    ("kind", "delivery"),
    [(Said, '["Said", "test", false, "ana", "7"]'), (Pressed, '["Pressed", "test", false, "ana", "7"]')],
)
async def test_a_second_delivery_is_still_recognized(chat, kind, delivery):
    await chat.core.inbox.accept(LANE, delivery, EVENTS[-1], chat.clock())
    chat.platform.sent.clear()

    await chat.after(chat.app.bot.deliver(kind(Chat("test", "ana", False), User("ana"), "7", "hello")))

    assert not chat.platform.sent


@pytest.mark.parametrize("kind", COMMANDS)
def test_each_kind_of_pending_question_is_read_whole_and_can_be_answered(kind):
    stored = f'{{"asking":"{kind}","request":{{"command":{COMMANDS[kind]},{REQUEST}}},"ids":["a1b2","c3d4"]}}'

    question = Question.load(stored)

    assert question.asking is QuestionKind(kind)
    assert json.loads(question.dump()) == json.loads(stored)
    assert complete(question, ANSWERS[kind]) is not None


async def test_each_kind_of_job_is_run(tmp_path, embedder):
    jobs = {"learn": "1", "propose": "1:0", "summarize": "1", "rename": "1:0:a1b2", "rebuild_vectors": ""}
    jobs["offer_brief"] = "1:1"
    async with open_talk(tmp_path, embedder, {"names": True}, learning={"enabled": False}) as chat:
        await chat.dm("ana", "/memory help")
        for kind, subject in jobs.items():
            await chat.core.outbox.ask(kind, subject)
        assert (await chat.core.outbox.census()).keys() == jobs.keys()

        await chat.settle()

        assert await chat.core.outbox.census() == {}


@pytest.mark.parametrize(("kind", "stored"), [(Period, PERIOD), (Preferences, PREFERENCES)])
def test_periods_and_preferences_are_read_whole(kind, stored):
    assert written(TypeAdapter(kind).validate_json(stored)) == json.loads(stored)
