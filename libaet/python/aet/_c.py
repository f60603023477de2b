# SPDX-License-Identifier: MIT
"""The parts of aet.h that the binding uses."""

import ctypes
from ctypes import POINTER, c_char, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

THREAD, PROCESS = 0, 1
MAX_SECTIONS, MAX_NAME = 4096, 255

_library = ctypes.CDLL("libaet.so.1")


class Event(ctypes.Structure):
    _fields_ = [("name", c_char * 32), ("unit", c_char * 32), ("fraction_bits", c_uint)]


class Result(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("joules", c_double), ("seconds", c_double),
                ("cpu_seconds", c_double), ("runs", c_uint64), ("flags", c_uint),
                ("nr_events", c_size_t), ("events", POINTER(Event)), ("values", c_double * 32)]


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((name, _library))


error = _function("aet_error", c_char_p)
flag_name = _function("aet_flag_name", c_char_p, c_uint)
open_context = _function("aet_open", c_int, c_void_p, POINTER(c_void_p))
close = _function("aet_close", None, c_void_p)
stopwatch_new = _function("aet_stopwatch_new", c_int, c_void_p, c_int, POINTER(c_void_p))
stopwatch_free = _function("aet_stopwatch_free", None, c_void_p, c_void_p)
stopwatch_switch = _function("aet_stopwatch_switch", c_int, c_void_p, c_void_p)
stopwatch_take = _function("aet_stopwatch_take", c_int, c_void_p, c_void_p, c_int)
stopwatch_count_tasks = _function("aet_stopwatch_count_tasks", c_int, c_void_p, c_void_p)
stopwatch_read = _function("aet_stopwatch_read", c_int, c_void_p, c_void_p, ctypes.c_bool,
                           POINTER(Result))


def failure(status: int) -> OSError:
    return OSError(-status, error().decode())


def check(status: int) -> None:
    if status < 0:
        raise failure(status)
