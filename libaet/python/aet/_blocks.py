# SPDX-License-Identifier: MIT
"""Whether other code can have run, unknown to us, in the middle of a "with" block."""

from __future__ import annotations

import dis
import functools
import inspect
import sys
from types import CodeType, FrameType

from ._functions import STEP

_ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


@functools.lru_cache(maxsize=256)
def _pauses(code: CodeType, start: int, end: int) -> set[str]:
    """Which of "yield" and "await" stand between those two offsets."""
    found, previous = set(), ""
    for instruction in dis.get_instructions(code):
        name = instruction.opname
        if start < instruction.offset <= end and name in ("YIELD_VALUE", "YIELD_FROM"):
            delegates = name == "YIELD_FROM" or previous == "SEND"
            found.add("await" if delegates and code.co_flags & _ASYNC else "yield")
        previous = name
    return found


def _follows_awaits(frame: FrameType | None) -> bool:
    asyncio = sys.modules.get("asyncio")
    if asyncio and isinstance(asyncio._get_running_loop(), asyncio.BaseEventLoop):
        return True
    while frame and frame.f_code is not STEP:
        frame = frame.f_back
    return bool(frame)


def _follows_yields(frame: FrameType) -> bool:
    """A context manager yields to the very block that it means to measure."""
    caller = frame.f_back
    return bool(caller and (caller.f_code is STEP or
                            caller.f_globals.get("__name__") == "contextlib"))


def let_others_run(frame: FrameType, start: int) -> bool:
    """For a block that began at that offset, and is ending now."""
    if not frame.f_code.co_flags & (inspect.CO_GENERATOR | _ASYNC):
        return False
    pauses = _pauses(frame.f_code, start, frame.f_lasti)
    return ("yield" in pauses and not _follows_yields(frame) or
            "await" in pauses and not _follows_awaits(frame))
