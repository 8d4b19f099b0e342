"""Small exports in each platform's layout, and ways to import and export them."""

import json
from datetime import timedelta

from bot.formats.items import Options
from bot.operations import exporting, importing
from tests.support.chat import START


def ago(**span):
    return START - timedelta(**span)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, ensure_ascii=False), "utf-8")
    return path


def slack_message(user, text, at, **fields):
    return {"type": "message", "user": user, "text": text, "ts": f"{at.timestamp():.6f}"} | fields


def slack_export(folder, messages, channel="eng"):
    names = {"ana": "Ana of 2019", "ben": "Ben", "cho": "Cho", "eve": "Eve", "fay": "Fay"}
    users = [{"id": id, "team_id": "T1", "name": id, "profile": {"real_name": name}} for id, name in names.items()]
    write(folder / "users.json", [*users, {"id": "robot", "team_id": "T1", "is_bot": True}])
    write(folder / "channels.json", [{"id": channel, "name": f"{channel}-old"}])
    write(folder / f"{channel}-old" / "2027-01-01.json", messages)
    return folder


def chatter(count, *, days=30, user="ben"):
    start = ago(days=days)
    return [slack_message(user, f"old remark {days}/{n}", start + timedelta(seconds=n)) for n in range(count)]


async def take(chat, path, **options):
    return await importing.run(chat.app, path, Options(**options))


async def take_history(chat, folder, messages, **options):
    """Into #eng of the simulated platform."""
    return await take(chat, slack_export(folder, messages), platform="test", **options)


async def exported(chat, folder, format="json", **whose):
    path = folder / f"out.{format.replace('markdown', 'md')}"
    await exporting.operation(chat.app, {"path": str(path), "format": format} | whose, print)
    return path


async def contents(chat, folder, **whose):
    return json.loads((await exported(chat, folder, **whose)).read_bytes())


async def said(chat, folder):
    return [message["text"] for message in (await contents(chat, folder))["messages"]]


def account(result):
    return "\n".join(result["lines"])
