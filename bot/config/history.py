"""The settings for reading what a platform has kept."""

from pydantic import BaseModel, ConfigDict, Field


class HistorySettings(BaseModel):
    """Reading earlier messages on Slack and Discord."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    days: int = Field(90, ge=0, le=36_500, description="How far back an admin can have a group read. 0 turns that off.")
    recheck_days: int = Field(
        7, ge=0, le=36_500, description="After downtime, messages up to this old are checked for edits and deletions."
    )
    wait_seconds: float = Field(
        20, ge=0, le=600, description="How long a group's answers may wait for the catching up."
    )
