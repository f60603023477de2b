# SPDX-License-Identifier: MIT
"""The figures of a section."""

from __future__ import annotations

import dataclasses
import math

from . import _c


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


def nothing() -> Measurement:
    return Measurement(0.0, 0.0, 0.0)


def from_reading(result: _c.Result) -> Measurement:
    """Without the stopwatch's seconds, as a section may have had several at once."""
    return Measurement(
        result.joules, 0.0, result.cpu_seconds,
        flags=frozenset(_c.flag_name(1 << bit).decode()
                        for bit in range(32) if result.flags >> bit & 1),
        events={result.events[i].name.decode(): result.values[i] for i in range(result.nr_events)})


def add(total: Measurement, part: Measurement) -> None:
    total.joules += part.joules
    total.seconds += part.seconds
    total.cpu_seconds += part.cpu_seconds
    total.runs += part.runs
    total.flags |= part.flags
    for name, value in part.events.items():
        total.events[name] = total.events.get(name, 0.0) + value
