# SPDX-License-Identifier: GPL-2.0-only
"""For benchmarks: a month of servers of 300 workloads each, with 30 owners and a tariff."""

import random
import shutil
import sqlite3
import subprocess
import time

import histories

START, QUARTER, QUARTERS = 1761955200, 900, 30 * 96
MONTH, WORKLOADS, OWNERS = "2025-11", 300, 30


def entries():
    """Of ten days each, which is quicker. The month's last two days are still by the minute."""
    generator = random.Random(1)
    for first in range(0, QUARTERS, 960):
        starts = range(START + first * QUARTER, START + (first + 960) * QUARTER, QUARTER)
        lines = [("cpus", 576), ("meters", 0, 960 * 5 * 10**11)]
        for start in starts:
            lines.append((start, start + QUARTER, "system", "(idle)", "", "", *3 * [10**10]))
            for number in range(WORKLOADS):
                core = generator.randrange(10**7, 10**9)
                lines.append((start, start + QUARTER, "vm", f"customer{number % OWNERS}-vm{number}",
                              "", "", core, core // 2, core // 5, "cpus=1"))
        yield lines


def write(make_history, folder, servers):
    """Returns the histories, and the options for invoices. All servers have the same use."""
    paths = [folder / f"srv{number}.db" for number in range(servers)]
    histories.write(make_history, folder / "model", entries())
    with sqlite3.connect(folder / "model") as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for path in paths:
        shutil.copy(folder / "model", path)
        with sqlite3.connect(path) as database:
            database.execute("UPDATE history SET id = ?1, host = ?1", (path.stem,))
        database.close()
    (folder / "owners.csv").write_text("owner,name\n" + "".join(
        f"Customer {number},customer{number}-*\n" for number in range(OWNERS)))
    (folder / "prices.csv").write_text("time (UTC),EUR/MWh\n" + "".join(
        f"{time.strftime('%F %R', time.gmtime(START + number * QUARTER))},{number % 211 - 20}\n"
        for number in range(365 * 96)))
    return paths, ("--month", MONTH, "--owners", folder / "owners.csv", "--price",
                   folder / "prices.csv", "--carbon", "300", "--pue", "1.4", "--idle", "size",
                   "--meter", "wall", "--strict")


def measure(command):
    """Its seconds, its seconds of CPU time, and its peak in MB. TZ must be UTC."""
    said = subprocess.run(["/usr/bin/time", "-f", "%e %U %S %M", *command], check=True, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr
    seconds, user, system, kibibytes = map(float, said.split()[-4:])
    return seconds, user + system, kibibytes * 1024 / 1e6
