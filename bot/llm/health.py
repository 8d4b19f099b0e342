"""What last went wrong with the model. It is kept in the store, so `status` knows it whichever process is running."""

from datetime import timedelta

from bot.config import Settings
from bot.llm.failures import Advice, Failure
from bot.llm.metering import PromptSize
from memory.model import Clock
from memory.store.marks import Marks

_TRUNCATION_KEPT = timedelta(days=1)


def truncation_advice(prompt: PromptSize, settings: Settings) -> Advice:
    wanted = 2 * settings.conversation.bundle_tokens  # Look-ups, the tools and the reply come on top of a bundle.
    larger = f"Give its server a context of {wanted:,} tokens"
    if settings.model and settings.model.service == "ollama":
        larger = f"Start Ollama with OLLAMA_CONTEXT_LENGTH={wanted}"
    what = f"its server silently cut about {prompt.sent:,} tokens to {prompt.read:,}"
    return Advice(what, f"{larger}, or lower conversation.bundle_tokens.")


class HealthRecord:
    def __init__(self, marks: Marks, model: str, clock: Clock) -> None:
        self._marks = marks
        self._failure, self._truncation = f"model-failure:{model} ", f"model-truncation:{model} "
        self._clock = clock

    async def failure(self) -> Failure | None:
        """How the last request failed, if it did."""
        noted = await self._marks.value(self._failure)
        return next((each for each in Failure if each == noted), None)

    async def truncation(self) -> PromptSize | None:
        """The last prompt that the server silently cut, unless it has since read one of about that size."""
        if noted := await self._marks.value(self._truncation):
            sent, read = map(int, noted.split())
            return PromptSize(sent, read, is_truncated=True)
        return None

    async def note(self, failure: Failure | None, prompt: PromptSize | None) -> None:
        if failure is not await self.failure():
            await self._marks.put(self._failure, failure)
        if prompt and prompt.is_truncated:
            until = self._clock() + _TRUNCATION_KEPT
            await self._marks.put(self._truncation, f"{prompt.sent} {prompt.read}", until=until)
        elif prompt and (known := await self.truncation()) and prompt.read >= (known.sent + known.read) / 2:
            await self._marks.put(self._truncation, None)
