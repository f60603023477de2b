# SPDX-License-Identifier: GPL-2.0-only
"""A folder that stands in for aetfs, so that the real exporter can run on the host."""

import os
import struct
import subprocess

ENERGY = ("core_energy", "joules", 18)
SNAPSHOT = "info/PERF_PKG_MON/snapshot"
# A plain file refuses the reader's choice of events, as an old module does.
ACCEPT_IOCTL = b"int ioctl(int fd, unsigned long request, ...) { return 0; }"


def write_snapshot(mount, events, rows):
    """As aet_counts.h has it, for one package. A row is an id, a path and counts or None."""
    data = struct.pack("3Q4I", 0, 0, 0xe, len(events), 1, len(rows), 0)
    for name, unit, bits in events:
        data += struct.pack("32s32sQ", name.encode(), unit.encode(), bits)
    data += struct.pack("2Q", 0, 0)
    for number, path, *counts in sorted(rows, key=lambda row: not row[0]):
        data += struct.pack("5Qi2H64s", number, path.startswith("/mon_groups/"), 0, 1_005_000_000,
                            0, -1, 64, 0, path.encode())
        known = sum(1 << event for event, count in enumerate(counts) if count is not None)
        data += struct.pack(f"2I{len(counts)}Q", 0, known, *(count or 0 for count in counts))
    (mount / SNAPSHOT).write_bytes(data)


def make_mount(folder):
    """Returns the environment in which aet takes it for the mount."""
    (folder / SNAPSHOT).parent.mkdir(parents=True)
    (folder / SNAPSHOT).with_name("mon_features").touch()
    write_snapshot(folder, [ENERGY], [(1, "/", 1 << 18)])
    library = folder / "info/ioctl.so"
    subprocess.run(["cc", "-shared", "-xc", "-", "-o", library], input=ACCEPT_IOCTL, check=True)
    return os.environ | {"AET_MOUNT": str(folder), "LD_PRELOAD": str(library),
                         "ASAN_OPTIONS": "verify_asan_link_order=0"}
