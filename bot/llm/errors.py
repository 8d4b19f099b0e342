"""Classing what pydantic-ai and the SDKs raise."""

import re

from pydantic_ai import exceptions

from bot.llm.failures import Failure

_BY_TYPE: dict[type[Exception], Failure] = {  # The first that fits.
    exceptions.ModelTimeoutError: Failure.TIMEOUT,
    exceptions.ModelConnectionError: Failure.UNREACHABLE,
    exceptions.ModelRateLimitError: Failure.RATE_LIMITED,
    exceptions.ModelQuotaExceededError: Failure.NO_CREDIT,
    exceptions.ModelUnavailableError: Failure.SERVER_ERROR,
    exceptions.ModelServerError: Failure.SERVER_ERROR,
    exceptions.ModelContextWindowExceededError: Failure.OVERFLOW,
    exceptions.ModelAuthenticationError: Failure.BAD_KEY,
    exceptions.ModelNotFoundError: Failure.WRONG_URL,
    exceptions.OutputTokenLimitExceeded: Failure.OUT_OF_TOKENS,
    exceptions.ContentFilterError: Failure.FILTERED,
    exceptions.ModelEmptyResponseError: Failure.EMPTY,
    exceptions.ModelRequestRejectedError: Failure.REJECTED,
    exceptions.ModelHTTPError: Failure.REJECTED,
}

_NO_TOOLS = r"not support tools|tools param requires|enable-auto-tool-choice|support tool use"

_BY_WORDING: dict[Failure, dict[str, Failure]] = {
    # Some servers give one status for many causes: Gemini answers 400 to a bad key, and DeepSeek to an unknown model.
    Failure.REJECTED: {
        r"api.key (not valid|not found|expired|invalid)|valid api key": Failure.BAD_KEY,
        r"model not exist|invalid model|not a valid model": Failure.NO_SUCH_MODEL,
        r"context (size|length|window)|input token count": Failure.OVERFLOW,
        r"/v1/responses|OpenAIResponsesModel": Failure.WRONG_API,
        _NO_TOOLS: Failure.NO_TOOLS,
        r"not support thinking|reasoning.effort|think value": Failure.BAD_REASONING,
        r"content.filter": Failure.FILTERED,
    },
    Failure.SERVER_ERROR: {_NO_TOOLS: Failure.NO_TOOLS},
    Failure.RATE_LIMITED: {r"exceeded your current quota": Failure.NO_CREDIT},
    Failure.WRONG_URL: {_NO_TOOLS: Failure.NO_TOOLS, r"model|deployment": Failure.NO_SUCH_MODEL},
}


def classify(error: Exception) -> Failure:
    failure = next((kind for raised, kind in _BY_TYPE.items() if isinstance(error, raised)), Failure.MALFORMED)
    said = str(error.body if isinstance(error, exceptions.ModelHTTPError) else error)
    wordings = _BY_WORDING.get(failure, {})
    return next((kind for wording, kind in wordings.items() if re.search(wording, said, re.IGNORECASE)), failure)


def said_in(error: Exception) -> str:
    """Return the provider's own message for a request that it refused."""
    body = error.body if isinstance(error, exceptions.ModelHTTPError) else None
    while True:
        match body:
            case [inner, *_] | {"error": inner} | {"message": inner}:
                body = inner
            case _:
                return body if isinstance(body, str) else ""
