# SPDX-License-Identifier: MIT
"""The core energy of sections of a program, through libaet.

    with aet.measure() as m:
        work()
    print(m.joules)

A failure raises OSError, with the cause and the cure.
"""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import dataclasses
import itertools
import math
import os
import threading
from collections.abc import Iterator

from . import _c

__all__ = ["Measurement", "measure", "totals"]

_contexts: list[ctypes.c_void_p] = []


@dataclasses.dataclass
class Measurement:
    """A section's figures, once it has ended. What was not counted is NaN."""

    joules: float = math.nan
    seconds: float = math.nan
    cpu_seconds: float = math.nan
    runs: int = 0
    flags: frozenset[str] = frozenset()
    """Reasons to doubt the figures, such as "incomplete"."""
    events: dict[str, float] = dataclasses.field(default_factory=dict)
    """Every event, in its own unit."""

    @property
    def watts(self) -> float:
        return self.joules / self.seconds if self.seconds else math.nan

    def _fill(self, result: _c.Result) -> Measurement:
        self.joules, self.runs = result.joules, result.runs
        self.seconds, self.cpu_seconds = result.seconds, result.cpu_seconds
        self.flags = frozenset(_c.flag_name(1 << bit).decode()
                               for bit in range(32) if result.flags >> bit & 1)
        self.events = {result.events[i].name.decode(): result.values[i]
                       for i in range(result.nr_events)}
        return self


def _context() -> ctypes.c_void_p:
    # No lock, as a fork could leave one held. A race only opens a context that stays unused.
    if not _contexts:
        context = ctypes.c_void_p()
        _c.check(_c.open_context(None, ctypes.byref(context)))
        _contexts.append(context)
    return _contexts[0]


@atexit.register
def _close() -> None:
    # A daemon thread may be in the library. The next measurement then removes our groups.
    while _contexts and threading.active_count() == 1:
        _c.close(_contexts.pop())


@contextlib.contextmanager
def measure(name: str = "", *, process: bool = False) -> Iterator[Measurement]:
    """Measure a block or a function: in the calling thread, or in the whole process."""
    if "\0" in name:
        raise ValueError("a section's name cannot have a null character")
    context, raw, pid = _context(), os.fsencode(name), os.getpid()
    measurement, result = Measurement(), _c.new_result()
    _c.check(_c.begin(context, raw, _c.PROCESS if process else _c.THREAD))
    try:
        yield measurement
    finally:
        # The child of a fork leaves the block too, but the section is its parent's.
        if os.getpid() == pid:
            _c.check(_c.end(context, raw, ctypes.byref(result)))
            measurement._fill(result)


def totals() -> dict[str, Measurement]:
    """The sum of all the sections of each name that have ended, in any thread."""
    found = {}
    for index in itertools.count():
        name, result = _c.section_name(_context(), index), _c.new_result()
        if name is None:
            break
        _c.check(_c.section_total(_context(), name, ctypes.byref(result)))
        found[os.fsdecode(name)] = Measurement()._fill(result)
    return found
