"""Keeps the reading of long texts off the event loop, where it would hold up every other chat."""

import asyncio
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

_LONG = 2_000
"""Characters. Fewer are read in a few milliseconds, which is not worth a trip to a thread."""

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


async def offload_if_long(
    texts: Iterable[str], read: Callable[_Arguments, _Result], /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    """Call `read`, in a thread if the texts that it will go through are long."""
    if sum(map(len, texts)) > _LONG:
        return await asyncio.to_thread(read, *args, **kwargs)
    return read(*args, **kwargs)
