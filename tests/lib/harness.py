# SPDX-License-Identifier: GPL-2.0-only
"""For host tests in Python: run functions, and report as tests/run expects."""

import socket
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from unittest import SkipTest

TOP = Path(__file__).resolve().parents[2]
PORTS = set()


def output(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert not result.returncode, result
    return result.stdout.strip()


def free_port():
    """Never the same twice, since its user may not listen at once."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    if port in PORTS:
        return free_port()
    PORTS.add(port)
    return port


def eventually(function, seconds=240, pause=1):
    """What it returns, once that is true and no assertion of its own fails."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            assert (result := function()), f"line {function.__code__.co_firstlineno} never held"
            return result
        except (AssertionError, OSError):
            if time.monotonic() > deadline:
                raise
        time.sleep(pause)


def report(name, set_up, test, *arguments):
    """Call the test with what set_up makes of an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            test(set_up(Path(folder)), *arguments)
            print("ok -", name)
        except SkipTest as reason:
            print(f"skip - {name}: {reason}")
        except Exception:
            print("not ok -", name)
            traceback.print_exc(file=sys.stdout)


def report_all(functions, set_up):
    for name, function in list(functions.items()):
        if name.startswith("test_"):
            report(name.removeprefix("test_"), set_up, function)
