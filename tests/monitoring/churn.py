# SPDX-License-Identifier: GPL-2.0-only
"""A machine on which containers come and go, in made-up time, and what Prometheus makes of it."""

import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from harness import TOP

START = 1798761600
CORE = "aet_workload_core_energy_joules_total"
NAMESPACES = 40


def container(namespace, number, born, start, end, core, *more):
    """A use for make-history, with names as long as the kubelet's."""
    pod = f"runner-project-1234-concurrent-{number:08x}"
    cgroup = ("/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-"
              f"pod{number:08x}_1111_2222_3333_444444444444.slice/"
              f"cri-containerd-{number:064x}.scope")
    return (start, end, "container", f"{namespace}/{pod}/build", "", namespace, core, core // 2,
            core // 5, f"pod={pod}", "container=build", f"cgroup={cgroup}", f"born={born}", *more)


def minutes(count, per_second, seed=1):
    """Each minute's uses: 200 pods that last, and short ones whose energy has a heavy tail."""
    rng = random.Random(seed)
    microwatts = [int(1e4 * rng.paretovariate(1.2)) for _ in range(200)]
    number = len(microwatts)
    for start in range(START, START + 60 * count, 60):
        uses = [container(f"team-{pod % NAMESPACES}", pod, START, start, start + 60, 60 * power)
                for pod, power in enumerate(microwatts)]
        for second in range(start, start + 60):
            for number in range(number + 1, number + 1 + per_second):
                core = int(2e5 * min(rng.paretovariate(1.2), 1000))
                uses.append(container(f"team-{rng.randrange(NAMESPACES)}", number, second, second,
                                      second + 1, core, f"core_estimated={core // 10}"))
        yield uses


def samples(page, metric=CORE):
    """By their labels."""
    pairs = [line[len(metric):].rsplit(" ", 1) for line in page.splitlines()
             if line.startswith(metric + "{")]
    assert len(pairs) == len(dict(pairs)), "a series is repeated"
    return {labels: float(value) for labels, value in pairs}


class Scrapes:
    """One a minute."""

    def __init__(self):
        self.series, self.count = defaultdict(dict), 0

    def add(self, page):
        for labels, value in samples(page).items():
            values = self.series[labels]
            assert value >= values.get(self.count - 1, 0), f"{labels} fell"
            values[self.count] = value
        self.count += 1

    def increase_by_namespace(self, folder):
        """As promtool works it out. It prints what it got when it expected nothing."""
        def text(values):
            first, last = min(values), max(values)
            return " ".join([f"_x{first}"] * bool(first) +
                            [str(values.get(at, "_")) for at in range(first, last + 1)])

        # It takes at most 10,000 series in a query.
        queries = [f'sum by (namespace) (increase({CORE}{{namespace="team-{number}"}}'
                   f"[{self.count}m]))" for number in range(NAMESPACES)]
        (folder / "test.json").write_text(json.dumps({"tests": [{
            "interval": "1m",
            "input_series": [{"series": CORE + labels, "values": text(values)}
                             for labels, values in self.series.items()],
            "promql_expr_test": [{"expr": query, "eval_time": f"{self.count - 1}m"}
                                 for query in queries]}]}))
        programs = subprocess.check_output(TOP / "scripts/get-prometheus", text=True).strip()
        result = subprocess.run([Path(programs, "promtool"), "test", "rules", folder / "test.json"],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        found = re.findall(r'{namespace="([\w-]+)"} ([\d.E+-]+)', result.stdout)
        assert found, result.stdout
        return {namespace: float(value) for namespace, value in found}


def worst_error(folder, entries, record, scrape):
    """Of any namespace's increase(), as a fraction. The last minutes are quiet."""
    scrapes, used = Scrapes(), Counter()
    for uses in entries:
        record(uses)
        scrapes.add(scrape())
        for use in uses:
            used[use[5]] += use[6] / 1e6
    end = uses[0][1]
    for start in range(end, end + 180, 60):
        record([("time", start, start + 60)])
        scrapes.add(scrape())
    seen = scrapes.increase_by_namespace(folder)
    assert seen.keys() == used.keys()
    return max(abs(seen[namespace] / used[namespace] - 1) for namespace in used)
