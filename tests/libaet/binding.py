# SPDX-License-Identifier: GPL-2.0-only
"""The installed Python binding, in the emulated server."""

import errno
import subprocess
import time

import aet


def group():
    with open("/proc/thread-self/cpu_resctrl_groups") as file:
        return file.read()


@aet.measure("work")
def work():
    end = time.thread_time() + 0.3
    while time.thread_time() < end:
        pass


home = group()
with aet.measure("é\udcff", process=True) as whole:
    work()
    work()
total = aet.totals()["work"]
assert total.runs == 2 and not total.flags, total
assert abs(total.joules / total.cpu_seconds - 4) < 0.4, total
assert whole.joules >= total.joules and whole.events["core_energy"] == whole.joules, whole
assert list(aet.totals()) == ["é\udcff", "work"]

try:
    with aet.measure() as failed:
        assert "aet-stat-" in group()
        raise KeyError
except KeyError:
    assert failed.runs == 1 and group() == home

with aet.measure() as robbed:
    subprocess.run("echo $PPID >/sys/fs/resctrl/tasks", shell=True, check=True)
assert robbed.flags == {"incomplete"}, robbed

try:
    with aet.measure("x" * 256):
        raise AssertionError("the name was taken")
except OSError as error:
    assert error.errno == errno.ENAMETOOLONG and "255 bytes" in error.strerror, error
