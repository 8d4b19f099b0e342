"""The numbers that an operator may change."""

from typing import Annotated, Any, Final, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

FOREVER: Final = "forever"
_MOST_DAYS = 100_000


def _days_or_forever(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        raise ValueError(f'should be a number of days from 1 to {_MOST_DAYS:,}, or "{FOREVER}"') from None


Days = Annotated[Annotated[int, Field(ge=1, le=_MOST_DAYS)] | Literal["forever"], WrapValidator(_days_or_forever)]


class Limits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    memory_characters: PositiveInt = Field(4_000, description="The longest memory.")
    about_me_characters: PositiveInt = Field(5_000, description='"About me", in each of a person\'s scopes.')
    notes_characters: PositiveInt = Field(10_000, description='"Notes", in each of a person\'s scopes.')
    dated_memories: PositiveInt = Field(200, description="Live dated memories in each of a person's scopes.")
    group_memories: PositiveInt = Field(1_000, description="Memories that a group holds.")
    standing_characters: PositiveInt = Field(4_000, description="Standing memories of one scope in one reply.")
    admins_only: bool = Field(False, description="Only a group's admins may change its memories.")
    mentions: NonNegativeInt = Field(3, description="Mentioned people whose memories a reply may draw on.")
    membership_seconds: NonNegativeInt = Field(60, description="How long a confirmed membership is trusted.")
    question_minutes: PositiveInt = Field(10, description="How long the bot waits for the answer to its question.")
    undo_minutes: PositiveInt = Field(60, description="An older change is shown and asked about before it is undone.")
    restore_days: int = Field(
        30,
        ge=0,
        le=_MOST_DAYS,
        description="How long a forgotten memory can be restored. The store remembers it, until another is given.",
    )
    vector_erasure_hours: int = Field(24, ge=1, le=24, description="Erased vectors leave the disk within this time.")
    message_days: Days = Field(
        FOREVER,
        description='How many days messages are kept, or "forever". The store remembers it, until another is given.',
    )
    window_messages: PositiveInt = Field(12, description="Recent messages that a reply sees word for word.")
    show_days: NonNegativeInt = Field(30, description="A dated memory is used from this many days before it starts.")
    keep_days: NonNegativeInt = Field(3, description="A dated memory is used until this many days after it ends.")
    index_head: PositiveInt = Field(30, description="Index entries that a topic's snapshot holds.")
    snapshot_idle_hours: PositiveInt = Field(6, description="A topic that was idle this long takes a new snapshot.")
    cache_megabytes: PositiveInt = Field(128, description="Memory for the shelves that were used last.")
