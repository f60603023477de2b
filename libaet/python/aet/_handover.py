# SPDX-License-Identifier: MIT
"""Following work that the standard library runs later, or in another thread or process.

It has no callbacks for that, so a few of its methods are wrapped. The wrappers do nothing
while no section is open. Work that goes another way is found by libaet, and flagged.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from ._sections import Stopwatch, flag, sections

Method = Callable[..., Any]

_pools_stopwatches: weakref.WeakKeyDictionary[object, Stopwatch] = weakref.WeakKeyDictionary()


def _start_thread(start: Method, thread: threading.Thread) -> Any:
    sections.inherited[thread] = sections.chain()
    return start(thread)


def _run_callback(run: Method, handle: Any) -> Any:
    if sections.open:
        sections.switch(sections.chain(handle._context))
    try:
        return run(handle)
    finally:
        if sections.open:
            sections.switch(sections.chain())


def _submit_to_threads(submit: Method, pool: object, function: Method, /,
                       *args: Any, **kwargs: Any) -> Any:
    chain = sections.chain()

    def job(*args: Any, **kwargs: Any) -> Any:
        sections.set_chain(chain)
        try:
            return function(*args, **kwargs)
        finally:
            sections.set_chain(())

    def finish(future: object) -> None:
        for section in chain:
            del section.handed_over[future]

    # A pool of interpreters pickles its jobs.
    if type(pool).__module__ == "concurrent.futures.interpreter":
        return submit(pool, function, *args, **kwargs)
    future = submit(pool, job, *args, **kwargs)
    for section in chain:
        section.handed_over[future] = lambda: not future.done()
    future.add_done_callback(finish)
    return future


def _threads_of(pool: object) -> Iterator[int]:
    """Those of its workers, and those with which it looks after them."""
    members = vars(pool)
    workers = members["_pool"] if "_pool" in members else (members["_processes"] or {}).values()
    for one in [*members.values(), *workers]:
        if isinstance(one, threading.Thread) and one.is_alive() and one.native_id:
            yield one.native_id
        elif isinstance(one, sys.modules["multiprocessing.process"].BaseProcess):
            with contextlib.suppress(FileNotFoundError):
                yield from map(int, os.listdir(f"/proc/{one.pid}/task"))


def _has_jobs(pool: object) -> bool:
    items = list(getattr(pool, "_pending_work_items", {}).values())
    results = list(getattr(pool, "_cache", {}).values())
    return (not all(item.future.done() for item in items) or
            not all(hasattr(result, "ready") and result.ready() for result in results))


def _submit_to_processes(submit: Method, pool: object, /, *args: Any, **kwargs: Any) -> Any:
    """Its workers cannot be switched for each job, so they count for one chain at a time."""
    chain, ours, theirs = sections.chain(), sections.stopwatch(), _pools_stopwatches.get(pool)
    others = theirs.chain if theirs else ()
    if chain != others:
        if chain and ours and not _has_jobs(pool):
            sections.take(ours, _threads_of(pool))
            _pools_stopwatches[pool] = ours
        else:
            flag(set(chain) - set(others), "incomplete")
            flag(set(others) - set(chain), "shared")
    for section in chain:
        section.handed_over[pool] = lambda: _pools_stopwatches.get(pool) is ours and _has_jobs(pool)
    return submit(pool, *args, **kwargs)


_unwrapped: dict[str, tuple[str, str, Method]] = {
    "threading": ("Thread", "start", _start_thread),
    "asyncio.events": ("Handle", "_run", _run_callback),
    "concurrent.futures.thread": ("ThreadPoolExecutor", "submit", _submit_to_threads),
    "concurrent.futures.process": ("ProcessPoolExecutor", "submit", _submit_to_processes),
    # Each of its ways to submit a job starts with this.
    "multiprocessing.pool": ("Pool", "_check_running", _submit_to_processes),
}


def _wrap(cls: type, name: str, wrapper: Method) -> None:
    original = getattr(cls, name)

    @functools.wraps(original)
    def method(*args: Any, **kwargs: Any) -> Any:
        # A callback may begin the first section, and be left with that open.
        if sections.open or wrapper is _run_callback:
            return wrapper(original, *args, **kwargs)
        return original(*args, **kwargs)

    setattr(cls, name, method)


def follow() -> None:
    """Wrap what has been imported so far."""
    # asyncio imports this only when it first needs it.
    if "asyncio" in sys.modules:
        importlib.import_module("concurrent.futures.thread")
    for module, (class_name, name, wrapper) in list(_unwrapped.items()):
        cls: Any = getattr(sys.modules.get(module), class_name, None)
        # If two threads come here at once, only one gets the entry.
        entry = _unwrapped.pop(module, None) if hasattr(cls, name) else None
        if entry:
            _wrap(cls, name, wrapper)
