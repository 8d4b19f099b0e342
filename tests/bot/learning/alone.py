from bot.learning.context import Context, Neighbourhood
from bot.learning.extract import extract
from bot.learning.reading import Reader
from memory.model import Message, Role
from tests.support.chat import START


async def lessons(understanding, text, *, in_group):
    """What would be kept of a message that has no others around it."""
    reader = Reader(understanding, urgent=True)
    context = Context(Message(1, 1, 1, Role.TALK, 1, text, START), Neighbourhood(reader, []))
    return [lesson for lesson in await extract(reader, context, in_group=in_group) if not lesson.is_news]
