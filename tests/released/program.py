# SPDX-License-Identifier: GPL-2.0-only
"""What the release's manual shows of the Python binding, one fact a line."""

import os

import aet


def use(joules):
    """As if the caller's group had used that much. The device stands still otherwise."""
    with open("/proc/thread-self/cpu_resctrl_groups") as file:
        group = file.read().split("mon:")[1].strip()
    assert os.system(f". /lib.sh; use /mon_groups/{group} {joules}") == 0


@aet.measure("decorated")
def decorated():
    use(2)
    return "its result"


with aet.measure() as whole:
    for _ in range(2):
        with aet.measure("inner"):
            use(1)
    print("a decorated function gives", decorated())
with aet.measure("all", process=True) as process:
    use(3)

print("block:", whole.joules, whole.runs, whole.events["core_energy"])
print("process:", process.joules, process.runs)
print("watts are joules a second:", whole.watts == whole.joules / whole.seconds)
print("a Measurement:", isinstance(whole, aet.Measurement))
for name in "joules", "watts", "seconds", "cpu_seconds", "runs", "flags", "events":
    print("Measurement has", name, "as", type(getattr(whole, name)).__name__)
for name, total in aet.totals().items():
    print(f"total of {name!r}:", total.joules, total.runs)
try:
    with aet.measure("x" * 256):
        pass
except OSError:
    print("a failure raises OSError")
