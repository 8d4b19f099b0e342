"""Discord's gateway: shards, intents, and sessions that replay what they missed. A new session misses it for good."""

from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from tests.simulators.base import BOT
from tests.simulators.discord_objects import GUILD, TOKEN

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, REQUEST_MEMBERS, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 8, 9, 10, 11


@dataclass
class Session:
    shard: int
    shards: int
    socket: web.WebSocketResponse | None
    log: list = field(default_factory=list)

    def carries(self, guild):
        return self.shard == (int(guild) >> 22) % self.shards

    async def send(self, name, data):
        self.log.append(frame := {"op": DISPATCH, "t": name, "d": data, "s": len(self.log) + 1})
        if self.socket is not None:
            with suppress(ConnectionError):
                await self.socket.send_json(frame)


class DiscordGateway:
    def __init__(self):
        super().__init__()
        self.sessions = {}
        self.sessions_left = 1000
        """For today. Every attempt counts, and Discord resets the token when none is left."""
        self.intents = None

    @property
    def gateway_url(self):
        return f"{self.url.replace('http', 'ws')}/gateway"

    def _route(self, router):
        super()._route(router)
        router.add_get("/gateway", self._gateway)

    async def _gateway(self, request):
        socket, session = web.WebSocketResponse(), None
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        try:
            async for frame in socket:
                op, data = frame.json()["op"], frame.json()["d"]
                if op == HEARTBEAT:
                    await socket.send_json({"op": HEARTBEAT_ACK})
                elif op == IDENTIFY:
                    session = await self._identify(socket, data)
                elif op == RESUME:
                    session = await self._resume(socket, data)
                elif op == REQUEST_MEMBERS:
                    chunk = {"guild_id": GUILD, "members": self.everyone(), "chunk_index": 0, "chunk_count": 1}
                    await session.send("GUILD_MEMBERS_CHUNK", chunk | {"nonce": data.get("nonce")})
        finally:
            if session and session.socket is socket:
                session.socket = None
        return socket

    async def _identify(self, socket, data):
        self.intents = data["intents"]
        self.sessions_left -= 1
        if data["token"] != TOKEN or not self.privileged_intents:
            await socket.close(code=4014 if data["token"] == TOKEN else 4004)
            return None
        session = self.sessions[id := f"session-{next(self._numbers)}"] = Session(*data["shard"], socket)
        has_guild = session.carries(GUILD) and not self.people[BOT].deactivated
        ready = {"user": self.account(BOT), "session_id": id, "shard": data["shard"]}
        ready |= {"resume_gateway_url": self.gateway_url, "guilds": [{"id": GUILD, "unavailable": True}] * has_guild}
        await session.send("READY", ready)
        if has_guild:
            await session.send("GUILD_CREATE", self.whole_guild() | {"unavailable": False})
        return session

    async def _resume(self, socket, data):
        if not (session := self.sessions.get(data["session_id"])):
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return None
        done = data["seq"] or 0
        while done < len(session.log):
            await socket.send_json(session.log[done])
            done += 1
        session.socket = socket
        await session.send("RESUMED", {})
        return session

    async def dispatch(self, name, data):
        guild = data.get("guild_id") or (GUILD if name.startswith("GUILD") else 0)
        for session in list(self.sessions.values()):
            if session.carries(guild):
                await session.send(name, data)

    async def drop(self, code=4000):
        for session in list(self.sessions.values()):
            socket, session.socket = session.socket, None
            if socket is not None:
                await socket.close(code=code)

    @property
    def connections(self):
        return sum(session.socket is not None for session in self.sessions.values())
