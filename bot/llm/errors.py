"""Classing what pydantic-ai and the SDKs raise."""

from pydantic_ai import exceptions

from bot.llm.failures import Failure

_FAILURES: dict[type[Exception], Failure] = {  # The first that fits.
    exceptions.ModelTimeoutError: Failure.TIMEOUT,
    exceptions.ModelConnectionError: Failure.UNREACHABLE,
    exceptions.ModelRateLimitError: Failure.RATE_LIMITED,
    exceptions.ModelQuotaExceededError: Failure.RATE_LIMITED,
    exceptions.ModelUnavailableError: Failure.SERVER_ERROR,
    exceptions.ModelServerError: Failure.SERVER_ERROR,
    exceptions.ModelContextWindowExceededError: Failure.OVERFLOW,
    exceptions.ModelAuthenticationError: Failure.BAD_KEY,
    exceptions.ModelNotFoundError: Failure.NO_SUCH_MODEL,
    exceptions.ModelEmptyResponseError: Failure.EMPTY,
    exceptions.ModelHTTPError: Failure.REJECTED,
}


def classify(error: Exception) -> Failure:
    return next((kind for raised, kind in _FAILURES.items() if isinstance(error, raised)), Failure.MALFORMED)
