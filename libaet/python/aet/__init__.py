# SPDX-License-Identifier: MIT
"""The core energy of sections of a program, through libaet.

    with aet.measure() as m:
        work()
    print(m.joules)

A failure raises OSError, with the cause and the cure.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar, cast, overload

from . import _blocks, _functions, _handover
from ._measurement import Measurement
from ._sections import Section, flag, sections

__all__ = ["Measurement", "measure", "totals"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Measure:
    """A context manager for one block at a time, or a decorator."""

    def __init__(self, name: str, process: bool) -> None:
        if "\0" in name:
            raise ValueError("a section's name cannot have a null character")
        self._name, self._process = name, process
        self._block: tuple[Section, Measurement, int] | None = None

    def __call__(self, function: _Function) -> _Function:
        return cast(_Function, _functions.measured(function, self._name, self._process))

    def _begin(self, frame: FrameType) -> Measurement:
        if self._block:
            raise RuntimeError("this block is being measured already; call measure() for each")
        _handover.follow()
        measurement = Measurement()
        self._block = sections.begin(self._name, self._process), measurement, frame.f_lasti
        return measurement

    def _end(self, frame: FrameType) -> None:
        assert self._block
        (section, measurement, start), self._block = self._block, None
        if not section.process and section not in sections.chain():
            flag([section], "incomplete")
        if not section.process and _blocks.let_others_run(frame, start):
            flag([section], "shared")
        vars(measurement).update(vars(sections.end(section)))

    def __enter__(self) -> Measurement:
        return self._begin(sys._getframe(1))

    def __exit__(self, *exception: object) -> None:
        self._end(sys._getframe(1))

    async def __aenter__(self) -> Measurement:
        return self._begin(sys._getframe(1))

    async def __aexit__(self, *exception: object) -> None:
        self._end(sys._getframe(1))


@overload
def measure(name: str = "", *, process: bool = False) -> _Measure: ...


@overload
def measure(name: _Function, *, process: bool = False) -> _Function: ...


def measure(name: Any = "", *, process: bool = False) -> Any:
    """Measure a block or a function, with the work that it hands on; or the whole process.

    A function's section has the function's name, unless it is given another.
    """
    return _Measure("", process)(name) if callable(name) else _Measure(name, process)


def totals() -> dict[str, Measurement]:
    """The sum of all the sections of each name that have ended, in any thread."""
    return sections.totals()
