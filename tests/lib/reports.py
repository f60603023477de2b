# SPDX-License-Identifier: GPL-2.0-only
"""For tests of aet report under sanitizers. AET_SQLITE names another SQLite for it."""

import csv
import io
import json
import os
import subprocess
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import histories

AET, MAKE_HISTORY = histories.build("--sanitize")
if "AET_SQLITE" in os.environ:
    os.environ.update(LD_PRELOAD=os.environ["AET_SQLITE"], ASAN_OPTIONS="verify_asan_link_order=0")
QUARTER, HOUR, DAY = 900, 3600, 86400
JOULE, KWH = 10**6, 36 * 10**11
IDLE = "system", "(idle)", "", ""


def set_up(folder):
    os.environ["TZ"] = "Europe/Berlin"
    return folder / "history.db"


def at(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(os.environ["TZ"])).timestamp())


def write(path, entries, *host):
    histories.write(MAKE_HISTORY, path, entries, *host)


def run(path, *arguments):
    return subprocess.run([AET, "report", "--history", path, *map(str, arguments)],
                          capture_output=True, text=True, timeout=120)


def output(path, *arguments):
    result = run(path, *arguments)
    assert result.returncode == 0, result
    return result.stdout


def report(path, *arguments):
    return json.loads(output(path, "--json", *arguments), parse_float=Decimal)


def table(path, *arguments):
    return list(csv.DictReader(io.StringIO(output(path, *arguments))))


def column(name, path, *arguments):
    rows = report(path, *arguments)["rows"]
    assert len({row["name"] for row in rows}) == len(rows), rows
    return {row["name"]: row[name] for row in rows}


def cores(path, *arguments):
    return column("core", path, *arguments)


def assert_refused(result, *messages):
    assert result.returncode == 125 and not result.stdout, result
    assert all(message in result.stderr for message in messages), (result, messages)
    assert result.stderr.count("\n") == 1 and "; " in result.stderr, result
