# SPDX-License-Identifier: GPL-2.0-only
"""Made-up histories, written by the recorder's own code."""

import fcntl
import subprocess
from pathlib import Path

from harness import TOP


def build(*options):
    """The aet command, and make-history beside it."""
    folder = Path(subprocess.check_output([TOP / "scripts/build-tool", *options],
                                          text=True).strip())
    # Tests that run side by side must not link it at once.
    with open(folder / "make-history.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.check_call(["make", "-s", "-C", TOP / "tests/unit", f"O={folder}",
                               folder / "make-history", *([] if options else ["SANITIZERS="])])
    return folder / "bin/aet", folder / "make-history"


def write(program, path, entries, host="server"):
    """Each entry is a list of lines, with the fields that make-history.c names."""
    with subprocess.Popen([program, path, host], stdin=subprocess.PIPE, text=True) as writer:
        for uses in entries:
            writer.stdin.write("".join("\t".join(map(str, use)) + "\n" for use in uses) + "\n")
    assert writer.returncode == 0
