"""The picture from a persona's catalogue that a message asks for. It needs no model."""

import asyncio
from contextlib import suppress

from adapters.port import File
from bot.config.personas import PICTURE_TYPES, Persona, Picture
from bot.language import phrases
from bot.language.words import telling
from bot.turn import Turn
from memory.embedding.embedder import VectorsDown

_CLOSE_ENOUGH = 0.3
"""The cosine between a request and a caption that share no word, as across languages."""


async def asked_for(turn: Turn, persona: Persona) -> Picture | None:
    pictures, text = persona.pictures, turn.message.text
    if not pictures or not phrases.has("picture", text):
        return None
    subject = phrases.words(turn.t.language, "picture").sub(" ", phrases.folded(text))
    wanted = telling(subject)
    best = max(pictures, key=lambda picture: len(wanted & telling(picture.caption)))
    if wanted & telling(best.caption):
        return best
    with suppress(VectorsDown):
        vectors = await turn.core.embedder.embed([subject, *(picture.caption for picture in pictures)])
        closeness = vectors[1:] @ vectors[0]
        if closeness.max() >= _CLOSE_ENOUGH:
            return pictures[int(closeness.argmax())]
    # Asked for any picture, it takes them in turn. A request and its reply are two messages.
    return None if wanted else pictures[turn.message.number // 2 % len(pictures)]


async def attachment(picture: Picture) -> File:
    content = await asyncio.to_thread(picture.file.read_bytes)
    return File(picture.file.name, content, PICTURE_TYPES[picture.file.suffix.lower()])
