# SPDX-License-Identifier: GPL-2.0-only
"""A model of hosts whose groups use energy, of what Prometheus sees, and of the right bills.

Time goes in steps. A joule belongs to the period in which it is first seen: by a scrape,
or for the bill that reads the rules' records, by the first evaluation after that.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

STEP = 12 * 3600
DAY = 86400 // STEP
PERIOD = 30 * DAY
PERIODS = 3
STEPS = PERIODS * PERIOD + 1
# The rules are evaluated at every other step.
EVALUATION = 2


@dataclass(eq=False)
class Group:
    host: str
    id: str
    name: str
    created: int
    joules: list = field(default_factory=lambda: [0, 0])


class History:
    def __init__(self):
        self.step = 0
        self.instance = {}
        self.groups = []
        self.removed = Counter()
        self.used = 0
        self.series = defaultdict(dict)
        # For each group: the step, its name and its joules, at every scrape.
        self.scrapes = defaultdict(list)
        self.unbilled = {}
        self.evaluations = []

    def make(self, host, name, age=20, joules=0):
        """A group that was made AGE seconds ago, and comes with JOULES that are not billed."""
        self.instance.setdefault(host, host)
        group = Group(host, f"{host}-{len(self.unbilled) + 1}", name, self.step * STEP - age)
        group.joules[0] = self.unbilled[group] = joules
        self.groups.append(group)
        return group

    def use(self, group, *joules):
        for package, amount in enumerate(joules):
            group.joules[package] += amount
            self.used += amount

    def remove(self, group):
        self.groups.remove(group)
        self.removed[group.host] += sum(group.joules)

    def sample(self, metric, value, **labels):
        text = ",".join(f'{name}="{word}"' for name, word in labels.items())
        self.series[f"{metric}{{{text}}}"][self.step] = value

    def scrape(self):
        for group in self.groups:
            labels = dict(instance=self.instance[group.host], group=group.name, id=group.id)
            self.sample("aet_group_created_timestamp_seconds", group.created, **labels)
            for package, joules in enumerate(group.joules):
                self.sample("aet_core_energy_joules_total", joules, package=package, **labels)
            self.scrapes[group].append((self.step, group.name, sum(group.joules)))
        for host, instance in self.instance.items():
            self.sample("aet_core_energy_joules_total", self.removed[host], package=0,
                        instance=instance, group="(removed)", id=f"{host}-0")

    def advance(self, prometheus_runs=True):
        self.sample("prometheus_runs", int(prometheus_runs))
        if prometheus_runs:
            self.scrape()
            if self.step % EVALUATION == 0:
                self.evaluations.append(self.step)
        self.step += 1

    def bills(self, recorded, host=None):
        """For each period, the joules of each name."""
        bills = [Counter() for _ in range(PERIODS)]
        for group, scrapes in self.scrapes.items():
            if host not in (None, group.host):
                continue
            billed = self.unbilled[group]
            for period, bill in enumerate(bills, 1):
                end = period * PERIOD
                if recorded:
                    end = max(step for step in self.evaluations if step <= end)
                seen = [scrape for scrape in scrapes if scrape[0] <= end]
                if seen:
                    _, name, joules = seen[-1]
                    bill[name] += joules - billed
                    billed = joules
        return [+bill for bill in bills]

    def input_series(self):
        return [{"series": name,
                 "values": " ".join(str(samples.get(step, "_")) for step in range(STEPS))}
                for name, samples in self.series.items()]


def random_history(seed):
    """Restarts, renames, outages and relabelling, most of all near the periods' ends."""
    rng = random.Random(seed)
    history = History()
    names = [f"/mon_groups/{letter}" for letter in "abcdef"]
    outages = set()
    for near in (PERIOD // 2, PERIOD, 2 * PERIOD):
        first = near - rng.randrange(-1, 4 * DAY)
        outages.update(range(first, first + rng.randrange(6 * DAY)))

    while history.step < EVALUATION:
        history.advance()
    for host in ("left", "right"):
        history.make(host, "/", age=100 * 86400, joules=rng.randrange(1, 10**6))
    history.advance()

    while history.step < STEPS:
        runs = history.step not in outages
        host = rng.choice(("left", "right"))
        # What a group uses between its last scrape and its end, nobody can know.
        settled = [group for group in history.groups if group.host == host and
                   history.scrapes[group][-1:] == [(history.step - 1, group.name,
                                                    sum(group.joules))]]
        others = [group for group in settled if group.name != "/"]
        luck = rng.random()
        if luck < 0.02 and history.step - 1 not in outages:
            for group in settled:
                history.groups.remove(group)
            history.make(host, "/")
        elif luck < 0.08:
            history.instance[host] = f"{host}.{history.step}"
        elif luck < 0.16 and others:
            rng.choice(others).name = rng.choice(names)
        elif luck < 0.3 and others:
            history.remove(rng.choice(others))
        if rng.random() < (0.7 if (history.step + 2) % PERIOD < 4 else 0.1):
            history.make(host, rng.choice(names), age=rng.randrange(STEP + 60)
                         if runs and history.step - 1 not in outages else 20)
        for group in history.groups:
            history.use(group, rng.randrange(1, 1000), rng.randrange(1, 1000))
        history.advance(runs)
    return history
