# SPDX-License-Identifier: MIT
"""Which sections the running code is in, and the stopwatches that count for them.

The sections that are open around some code are its chain. A chain is a context variable, so
each asyncio task has its own and inherits its maker's. A thread is switched to a stopwatch
for the chain of whatever it runs, and each reading is added to all the sections of that chain.
"""

from __future__ import annotations

import atexit
import contextlib
import contextvars
import copy
import ctypes
import dataclasses
import errno
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator

from . import _c
from ._measurement import Measurement, add, from_reading, nothing

# Each takes an RMID. Past this, one that is idle is read, which takes 4 ms, and used again.
USUAL_STOPWATCHES = 8


@dataclasses.dataclass(eq=False)
class ThreadState:
    stopwatch: Stopwatch | None = None
    waited: float = 0.0
    """Seconds that it has spent in the library."""
    postponed: list[Section] | None = None
    """While it is in the library, the sections that are to be ended afterwards."""

    def clock(self) -> float:
        return time.monotonic() - self.waited


@dataclasses.dataclass(eq=False)
class Section:
    name: str
    process: bool
    thread: ThreadState
    owner: object
    """The asyncio task that began it, or else the thread."""
    start: float = 0.0
    runs: int = 1
    counted: Measurement = dataclasses.field(default_factory=nothing)
    for_total: Measurement = dataclasses.field(default_factory=nothing)
    """The part that no outer section of the same name has too."""
    handed_over: dict[object, Callable[[], bool]] = dataclasses.field(default_factory=dict)
    """For each job or pool that it has given work to, whether that is still to be done."""
    error: OSError | None = None

    def has_work_left(self) -> bool:
        return any(is_left() for is_left in list(self.handed_over.values()))


Chain = tuple[Section, ...]


@dataclasses.dataclass(eq=False)
class Stopwatch:
    handle: ctypes.c_void_p | None
    """None once it is freed."""
    chain: Chain
    process: bool
    being_read: bool = False


def flag(sections: Iterable[Section], name: str) -> None:
    for section in sections:
        section.counted.flags |= {name}


class Sections:
    """All those of one process."""

    def __init__(self) -> None:
        self.open: dict[Section, None] = {}
        self.inherited: weakref.WeakKeyDictionary[threading.Thread, Chain]
        self.inherited = weakref.WeakKeyDictionary()
        """The chain in which each thread was started."""
        self._chain: contextvars.ContextVar[Chain] = contextvars.ContextVar("aet")
        self._context = ctypes.c_void_p()
        self._local = threading.local()
        self._lock = threading.Condition()
        self._stopwatches: list[Stopwatch] = []  # the least recently used first
        self._limit = USUAL_STOPWATCHES
        self._totals: dict[str, Measurement] = {}

    def _thread(self) -> ThreadState:
        if not hasattr(self._local, "state"):
            self._local.state = ThreadState()
        state: ThreadState = self._local.state
        return state

    def _owner(self) -> object:
        asyncio = sys.modules.get("asyncio")
        in_loop = asyncio and asyncio._get_running_loop()
        return asyncio and in_loop and asyncio.current_task() or self._thread()

    def chain(self, context: contextvars.Context | None = None) -> Chain:
        chain = self._chain.get(None) if context is None else context.get(self._chain)
        if chain is None:
            chain = self.inherited.get(threading.current_thread(), ())
        return tuple(section for section in chain if section in self.open)

    def _process_chain(self) -> Chain:
        return tuple(section for section in list(self.open) if section.process)

    def _interrupts(self) -> bool:
        """Whether the garbage collector or a signal has called us in the middle of a call."""
        return self._thread().postponed is not None

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        thread = self._thread()
        postponed: list[Section] = []
        thread.postponed = postponed
        try:
            with self._lock:
                yield
        finally:
            thread.postponed = None
            for section in postponed:
                self.end(section)

    @contextlib.contextmanager
    def _waiting(self) -> Iterator[None]:
        thread = self._thread()
        start = thread.clock()
        try:
            yield
        finally:
            thread.waited += thread.clock() - start

    def _new_stopwatch(self, chain: Chain, process: bool) -> Stopwatch:
        handle = ctypes.c_void_p()
        scope = _c.PROCESS if process else _c.THREAD
        _c.check(_c.stopwatch_new(self._context, scope, ctypes.byref(handle)))
        self._stopwatches.append(Stopwatch(handle, chain, process))
        return self._stopwatches[-1]

    def _free(self, stopwatch: Stopwatch) -> None:
        handle, stopwatch.handle, stopwatch.chain = stopwatch.handle, None, ()
        self._stopwatches.remove(stopwatch)
        _c.stopwatch_free(self._context, handle)

    def _read(self, stopwatch: Stopwatch, last: bool) -> None:
        thread, result = self._thread(), _c.Result(size=ctypes.sizeof(_c.Result))
        if thread.stopwatch is stopwatch:
            thread.stopwatch = None
        # One thread's wait holds up no other.
        stopwatch.being_read = True
        self._lock.release()
        try:
            status = _c.stopwatch_read(self._context, stopwatch.handle, last, ctypes.byref(result))
        finally:
            self._lock.acquire()
            stopwatch.being_read = False
            self._lock.notify_all()
        reading, names = from_reading(result), set()
        for section in stopwatch.chain:
            add(section.counted, reading)
            if section.name not in names:
                add(section.for_total, reading)
            names.add(section.name)
            if status < 0:
                section.error = _c.failure(status)

    def _is_idle(self, stopwatch: Stopwatch) -> bool:
        return not (stopwatch.process or stopwatch.being_read or
                    _c.stopwatch_count_tasks(self._context, stopwatch.handle))

    def _free_one(self) -> bool:
        idle = next(filter(self._is_idle, self._stopwatches), None)
        if idle:
            self._read(idle, True)
            self._free(idle)
        return bool(idle)

    def _find(self, chain: Chain) -> Stopwatch | None:
        return next((one for one in self._stopwatches
                     if one.chain == chain and not one.being_read and not one.process), None)

    def _switch_to_new(self, chain: Chain) -> Stopwatch:
        while True:
            if len(self._stopwatches) >= self._limit:
                self._free_one()
            # Others have had the lock during that wait.
            stopwatch = self._new_stopwatch(tuple(s for s in chain if s in self.open), False)
            status = _c.stopwatch_switch(self._context, stopwatch.handle)
            if status == 0:
                return stopwatch
            error = _c.failure(status)
            self._free(stopwatch)
            self._limit = len(self._stopwatches)
            if error.errno not in (errno.ENOSPC, errno.EBUSY) or not self._free_one():
                raise error

    def _switch(self, chain: Chain) -> None:
        thread = self._thread()
        thread.stopwatch, stopwatch = None, self._find(chain)
        if not chain:
            status = _c.stopwatch_switch(self._context, None)
            # Without root a thread cannot go home, so it waits on a stopwatch that nobody reads.
            if status != -errno.EACCES:
                return _c.check(status)
        if stopwatch:
            _c.check(_c.stopwatch_switch(self._context, stopwatch.handle))
            self._stopwatches.remove(stopwatch)
            self._stopwatches.append(stopwatch)
        else:
            with self._waiting():
                stopwatch = self._switch_to_new(chain)
        thread.stopwatch = stopwatch

    def _switch_or_flag(self, chain: Chain) -> None:
        present = self._thread().stopwatch
        try:
            self._switch(tuple(section for section in chain if section in self.open))
        except OSError:
            flag(chain, "incomplete")
            if _c.stopwatch_switch(self._context, None) and present:
                flag(present.chain, "shared")

    def switch(self, chain: Chain) -> None:
        """Count this thread's work for that chain. A failure is flagged, as nobody asked for it."""
        present = self._thread().stopwatch
        if self.open and not (present and present.chain == chain and present.handle or
                              self._interrupts()):
            with self._locked():
                self._switch_or_flag(chain)

    def set_chain(self, chain: Chain) -> None:
        self._chain.set(chain)
        self.switch(chain)

    def stopwatch(self) -> Stopwatch | None:
        """The one that counts the caller."""
        self.switch(self.chain())
        return self._thread().stopwatch

    def take(self, stopwatch: Stopwatch, threads: Iterable[int]) -> None:
        with self._locked():
            if stopwatch.being_read or not stopwatch.handle or any(
                    [_c.stopwatch_take(self._context, stopwatch.handle, tid) for tid in threads]):
                flag(stopwatch.chain, "incomplete")

    def _add_name(self, name: str) -> None:
        if name in self._totals:
            return
        if len(os.fsencode(name)) > _c.MAX_NAME:
            raise OSError(errno.ENAMETOOLONG,
                          f"a section's name is too long; use at most {_c.MAX_NAME} bytes")
        if len(self._totals) == _c.MAX_SECTIONS:
            raise OSError(errno.E2BIG,
                          f"sections have {_c.MAX_SECTIONS} names already; use one of those again")
        self._totals[name] = nothing()

    def _unread(self, wanted: Callable[[Stopwatch], bool]) -> Stopwatch | None:
        """The caller's stopwatch if that is wanted, or else any, once nobody else reads it."""
        ours = self._thread().stopwatch
        while True:
            found = sorted(filter(wanted, self._stopwatches), key=lambda one: one is not ours)
            if not found or not found[0].being_read:
                return found[0] if found else None
            self._lock.wait()

    def _begin_in_process(self, section: Section) -> None:
        stopwatch = self._unread(lambda one: one.process)
        if stopwatch:
            self._read(stopwatch, False)
            stopwatch.chain += (section,)
        else:
            self._new_stopwatch((section,), True)
        self.open[section] = None

    def _begin_in_thread(self, section: Section, nested: bool) -> None:
        outer = self.chain()
        stopwatch = self._find(outer)
        self.open[section] = None
        # What the outer section has started, such as a pool, counts for the inner one too.
        if (nested and outer and stopwatch and outer[-1].owner is section.owner and
                not any(one.has_work_left() for one in outer)):
            self._read(stopwatch, False)
            stopwatch.chain += (section,)
        self._chain.set(outer + (section,))
        try:
            self._switch(outer + (section,))
        except OSError:
            self.end(section)
            raise

    def begin(self, name: str, process: bool, nested: bool = True) -> Section:
        """Unless it is nested, the section takes turns with the code around it."""
        section = Section(name, process, self._thread(), self._owner())
        if self._interrupts():
            return section
        with self._waiting(), self._locked():
            if not self._context:
                _c.check(_c.open_context(None, ctypes.byref(self._context)))
            self._add_name(name)
            if process:
                self._begin_in_process(section)
            else:
                self._begin_in_thread(section, nested)
        section.start = section.thread.clock()
        return section

    def recurs(self, name: str, process: bool) -> bool:
        """Count a run, if the caller is in a section of that name which will have its work."""
        for section in self._process_chain() if process else self.chain():
            if section.name == name and section.owner is self._owner():
                section.runs += 1
                return True
        return False

    def end(self, section: Section) -> Measurement:
        """The child of a fork leaves its parent's sections too, and gets no figures for them."""
        if section not in self.open:
            return Measurement()
        postponed = self._thread().postponed
        if postponed is not None:
            postponed.append(section)
            return Measurement()
        seconds = section.thread.clock() - section.start if section.start else 0.0
        with self._waiting(), self._locked():
            if section.has_work_left():
                flag([section], "incomplete")
            del self.open[section]
            while stopwatch := self._unread(lambda one: section in one.chain):
                self._read(stopwatch, stopwatch.chain == (section,))
                rest = tuple(one for one in stopwatch.chain if one is not section)
                if not rest or self._find(rest) and self._is_idle(stopwatch):
                    self._free(stopwatch)
                else:
                    stopwatch.chain = rest
            while not self.open and (waiting_room := self._find(())):
                self._free(waiting_room)
            around = self._process_chain() if section.process else self.chain()
            inner = any(one.name == section.name for one in around)
            add(self._totals[section.name], dataclasses.replace(
                section.for_total, seconds=0.0 if inner else seconds, flags=section.counted.flags,
                runs=section.runs if section.start else 0))
            if self.open:
                self._switch_or_flag(self.chain())
        if section.error:
            raise section.error
        return dataclasses.replace(section.counted, seconds=seconds, runs=1)

    def totals(self) -> dict[str, Measurement]:
        with self._lock:
            return copy.deepcopy(dict(self._totals))

    def close(self) -> None:
        # A daemon thread may be in the library. The next measurement then removes our groups.
        if threading.active_count() == 1:
            context, totals = self._context, self._totals
            self.forget()
            self._totals = totals
            _c.close(context)

    def forget(self) -> None:
        vars(self).update(vars(Sections()))


sections = Sections()
atexit.register(sections.close)
os.register_at_fork(after_in_child=sections.forget)
