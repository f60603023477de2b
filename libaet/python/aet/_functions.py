# SPDX-License-Identifier: MIT
"""Measuring functions. A generator or a coroutine is counted in each step that it runs."""

from __future__ import annotations

import functools
import inspect
import sys
import types
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any

from . import _handover
from ._sections import Chain, Section, flag, sections

_modules: dict[str, object] = {}


class _Run:
    """The section of one generator or coroutine, which begins with its first step."""

    def __init__(self, name: str, process: bool, nested: bool) -> None:
        self._name, self._process, self._nested = name, process, nested
        self._section: Section | None = None
        self._own: Chain = ()
        """That section, and those that the code has begun inside it."""

    def step(self, resume: Callable[[Any], Any], value: Any) -> Any:
        outer = sections.chain()
        try:
            if self._section:
                sections.set_chain(tuple(dict.fromkeys(outer + self._own)))
            else:
                _handover.follow()
                self._section = sections.begin(self._name, self._process, self._nested)
            return resume(value)
        finally:
            self._own = tuple(one for one in sections.chain()
                              if one in self._own or one not in outer)
            sections.set_chain(outer)

    def end(self) -> None:
        if self._section:
            sections.end(self._section)


STEP = _Run.step.__code__


@types.coroutine
def _steps(run: _Run, steps: Any) -> Generator[Any, Any, Any]:
    resume, value = steps.send, None
    while True:
        try:
            item = run.step(resume, value)
        except StopIteration as stop:
            return stop.value
        try:
            resume, value = steps.send, (yield item)
        except BaseException as error:
            resume, value = steps.throw, error


def _generator(name: str, process: bool, make: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        run = _Run(name, process, nested=False)
        try:
            return (yield from _steps(run, make(*args, **kwargs)))
        finally:
            run.end()
    return wrapper


def _coroutine(name: str, process: bool, make: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(*args: Any, **kwargs: Any) -> Any:
        run = _Run(name, process, nested=True)
        try:
            return await _steps(run, make(*args, **kwargs))
        finally:
            run.end()
    return wrapper


def _first_item(items: AsyncGenerator[Any, Any]) -> Any:
    """Only the wrapper is to close it. The event loop would close the two at once."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(None, lambda items: None)
    try:
        return items.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)


def _async_generator(name: str, process: bool, make: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        run, items = _Run(name, process, nested=False), make(*args, **kwargs)
        next_item = _first_item(items)
        try:
            while True:
                try:
                    item = await _steps(run, next_item)
                except StopAsyncIteration:
                    return
                try:
                    next_item = items.asend((yield item))
                except BaseException as error:
                    next_item = items.athrow(error)
        finally:
            run.end()
    return wrapper


_WRAPPERS: dict[type, tuple[Callable[[Any], bool], Callable[..., Any]]] = {
    types.GeneratorType: (inspect.isgeneratorfunction, _generator),
    types.CoroutineType: (inspect.iscoroutinefunction, _coroutine),
    types.AsyncGeneratorType: (inspect.isasyncgenfunction, _async_generator),
}


def _plain(name: str, process: bool, function: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if sections.recurs(name, process):
            return function(*args, **kwargs)
        _handover.follow()
        section = sections.begin(name, process)
        try:
            result = function(*args, **kwargs)
            # The work is yet to come, as when another decorator hides a coroutine function.
            if type(result) in _WRAPPERS:
                section.runs -= 1
                return _WRAPPERS[type(result)][1](name, process, lambda: result)()
            if hasattr(type(result), "add_done_callback") and not result.done():
                flag([section], "incomplete")
            return result
        finally:
            sections.end(section)
    return wrapper


def _name_of(function: Callable[..., Any]) -> str:
    """Such as "load" or "Model.fit", with its module's in front if another module has that."""
    while isinstance(function, functools.partial):
        function = function.func
    name: str = getattr(function, "__qualname__", type(function).__qualname__)
    name, module = name.rpartition("<locals>.")[2], getattr(function, "__module__", None)
    return name if _modules.setdefault(name, module) == module else f"{module}.{name}"


def measured(function: Any, name: str, process: bool) -> Any:
    if isinstance(function, (staticmethod, classmethod)):
        return type(function)(measured(function.__func__, name, process))
    wrap = next((wrap for is_kind, wrap in _WRAPPERS.values() if is_kind(function)), _plain)
    return functools.wraps(function)(wrap(name or _name_of(function), process, function))
