# SPDX-License-Identifier: GPL-2.0-only
"""Random fleets, and their bills worked out in fractions, with none of aet's code."""

import csv
import math
from collections import Counter
from datetime import datetime, timezone
from decimal import Decimal
from fnmatch import fnmatchcase
from fractions import Fraction

from reports import HOUR, KWH, QUARTER, write

START = 1772445600  # 2026-03-02 11:00 in Berlin
MARCH = "--month", "2026-03"
OPERATOR, NO_OWNER = "(operator)", "(no owner)"


class Model:
    """A random fleet with rules and tariffs, and its bill as the manual describes it."""

    def __init__(self, generator):
        self.pick, self.between = generator.choice, generator.randint
        self.quarters = range(START, START + self.between(4, 24) * QUARTER, QUARTER)
        self.hosts = {f"srv{number}": self.make_host() for number in range(self.between(1, 4))}
        self.rules = [self.make_rule() for _ in range(self.between(1, 8))]
        self.step = self.pick((QUARTER, 2 * QUARTER, HOUR))
        self.prices, self.carbon = ({start: self.between(low, 90000) for start in
                                     range(START, self.quarters.stop + HOUR, self.step)}
                                    for low in (-20000, 0))
        self.idle, self.meter = self.pick((None, "use", "size")), self.pick((None, "wall"))
        self.services, self.pue = self.pick((False, True)), self.pick(("1", "1.4", "1.085"))

    def make_host(self):
        workloads = [{"kind": self.pick(("vm", "vm", "job", "service")), "name": f"w{number}",
                      "user": self.pick(("", "ann", "bob")), "cpus": self.pick(("", "0.5", "8")),
                      "label": f"team={self.pick('abc')}", "slice": self.pick(("", "x.slice"))}
                     for number in range(self.between(1, 8))]
        workloads += [{"kind": "system", "name": name} for name in ("(idle)", "(kernel)")]
        return {"cpus": self.pick((8, 32)), "quarters": {
            start: (self.between(10 * KWH, 90 * KWH),
                    [(workload, self.pick((0, 1, 1, 1)) * self.between(1, 9 * KWH))
                     for workload in workloads if self.between(0, 5)])
            for start in self.quarters}}

    def make_rule(self):
        choices = {"host": ("srv0", "srv[12]"), "kind": ("vm", "service"), "name": ("w[0-3]", "w?"),
                   "user": ("ann", "b*"), "slice": ("x.*",), "label": ("team=a", "team=[bc]"),
                   "since": self.quarters[:2], "until": self.quarters[2:]}
        return {"owner": self.pick(("Acme", "Bolt", "Cask", OPERATOR))} | {
            name: self.pick(values) for name, values in choices.items() if not self.between(0, 3)}

    def write(self, folder):
        def stamp(moment):
            return datetime.fromtimestamp(moment, timezone.utc).isoformat()

        (folder / "fleet").mkdir(parents=True)
        for name, host in self.hosts.items():
            write(folder / f"fleet/{name}.db", ([
                ("time", start, start + QUARTER), ("cpus", host["cpus"]), ("meters", 0, meter),
                *((start, start + QUARTER, it["kind"], it["name"], it.get("user", ""), "",
                   energy // 2, energy // 3, energy - energy // 2 - energy // 3,
                   f"cpus={it.get('cpus', '')}", f"labels={it.get('label', '')}",
                   f"slice={it.get('slice', '')}") for it, energy in uses)]
                for start, (meter, uses) in host["quarters"].items()), name)
        with open(folder / "owners.csv", "w") as file:
            writer = csv.DictWriter(file,
                                    "owner host kind name user slice label since until".split())
            writer.writeheader()
            writer.writerows({name: stamp(cell) if isinstance(cell, int) else cell
                              for name, cell in rule.items()} for rule in self.rules)
        for name, unit, rates in (("price", "EUR/MWh", self.prices),
                                  ("carbon", "g/kWh", self.carbon)):
            (folder / f"{name}.csv").write_text(f"time,{unit}\n" + "".join(
                f"{stamp(start)},{Decimal(rate) / 100}\n" for start, rate in rates.items()))
        return (folder / "fleet", "--history", folder / "fleet/srv0.db", *MARCH, "--pue", self.pue,
                *(part for name in ("owners", "price", "carbon")
                  for part in (f"--{name}", folder / f"{name}.csv")),
                *(("--idle", self.idle) if self.idle else ()),
                *(("--meter", self.meter) if self.meter else ()),
                *(("--spread-services",) if self.services else ()))

    def owner(self, workload, host, start):
        for rule in self.rules:
            if rule.get("since", 0) <= start < rule.get("until", math.inf) and all(
                    fnmatchcase((workload | {"host": host}).get(name, ""), pattern)
                    for name, pattern in rule.items() if name not in ("owner", "since", "until")):
                return rule["owner"]
        return OPERATOR if workload["kind"] == "system" else NO_OWNER

    def share(self, name, start):
        """Each owner's microjoules in one quarter hour of one host."""
        meter, uses = self.hosts[name]["quarters"][start]
        whose = [self.owner(workload, name, start) for workload, _ in uses]
        own = [Fraction(energy) for _, energy in uses]
        bills, everyone = own.copy(), set(range(len(uses)))
        idle = {i for i in everyone if uses[i][0]["name"] == "(idle)"}
        hosts = {i for i in everyone - idle if whose[i] == OPERATOR or
                 (whose[i], uses[i][0]["kind"]) == (NO_OWNER, "service")}

        def move(givers, weights, whole=0):
            whole = max(whole, sum(weights.values()))
            for giver in givers if whole else ():
                amount = bills[giver]
                for taker, weight in weights.items():
                    bills[giver] -= amount * weight / whole
                    bills[taker] += amount * weight / whole

        if self.idle == "use":
            move(idle, {i: own[i] for i in everyone - idle})
        if self.idle == "size":
            move(idle, {i: Fraction(uses[i][0].get("cpus") or 0) for i in everyone - idle},
                 self.hosts[name]["cpus"])
        if self.services:
            move(hosts, {i: own[i] for i in everyone - idle - hosts})
        if self.meter and not sum(bills):
            return [(self.owner({"kind": "system", "name": "(idle)"}, name, start), meter)]
        scale = meter / sum(bills) if self.meter else 1
        return [(owner, bill * scale) for owner, bill in zip(whose, bills) if bill]

    def bill(self):
        """Each owner's kWh, euros and grams."""
        sums = {figure: Counter() for figure in ("total", "total_cost", "total_co2")}
        for name in self.hosts:
            for start in self.quarters:
                for owner, energy in self.share(name, start):
                    kwh = Fraction(energy) / KWH * Fraction(self.pue)
                    when = start - start % self.step
                    sums["total"][owner] += kwh
                    sums["total_cost"][owner] += kwh * self.prices[when] / 100000
                    sums["total_co2"][owner] += kwh * self.carbon[when] / 100
        return sums
