"""The ways in which a call to a model fails."""

from enum import StrEnum


class Failure(StrEnum):
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    BAD_KEY = "bad_key"
    NO_SUCH_MODEL = "no_such_model"
    OVERFLOW = "overflow"
    REJECTED = "rejected"
    EMPTY = "empty"
    MALFORMED = "malformed"
    RESTING = "resting"
    """It failed several times in a row just now, so nobody is made to wait for it."""


class ModelFailed(Exception):
    """Holds only the kind of failure, since a provider's message can quote the prompt."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.value)
        self.failure = failure
