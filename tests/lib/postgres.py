# SPDX-License-Identifier: GPL-2.0-only
"""Debian's PostgreSQL, in a folder of its own and with no port but its socket there."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import TOP


class Server:
    """Each role's password is its name and "-secret". PGPASSFILE is set to have them all."""

    def __enter__(self):
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin/postgres")).parent
        self.folder = Path(tempfile.mkdtemp())
        self.databases = 0
        # It refuses to run as root.
        self.user = None if os.geteuid() else "postgres"
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "--no-sync", "-U", "admin", "-E", "UTF8", "-A", "trust", "data")
        (self.folder / "data/pg_hba.conf").write_text("local all admin trust\n"
                                                      "local all all scram-sha-256\n")
        os.environ["PGPASSFILE"] = str(self.folder / "passwords")
        Path(os.environ["PGPASSFILE"]).touch(0o600)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def listen(self, port, certificate, key):
        """On the loopback too, with TLS."""
        for source, name in (certificate, "server.crt"), (key, "server.key"):
            path = shutil.copy(source, self.folder / "data" / name)
            shutil.chown(path, self.user or os.geteuid())
        with open(self.folder / "data/pg_hba.conf", "a") as rules:
            print("hostssl all all 127.0.0.1/32 scram-sha-256", file=rules)
        os.environ["PGPORT"] = str(port)
        self.stop()
        self.start("-c listen_addresses=127.0.0.1 -c ssl=on")

    def run(self, program, *arguments):
        subprocess.check_call([self.programs / program, *arguments], cwd=self.folder,
                              user=self.user, stdout=subprocess.DEVNULL)

    def start(self, options="-c listen_addresses="):
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o",
                 f"-k {self.folder} {options} -c fsync=off -c max_wal_size=4GB")

    def stop(self):
        self.run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def uri(self, role, database=None):
        return f"postgresql://{role}@/{database or f'fleet{self.databases}'}?host={self.folder}"

    def psql(self, role, text, database=None):
        return subprocess.run([self.programs / "psql", "-XAqt", "-v", "ON_ERROR_STOP=1",
                               self.uri(role, database)], input=text, text=True,
                              capture_output=True)

    def administer(self, text, database=None):
        result = self.psql("admin", text, database)
        assert result.returncode == 0, result
        return result.stdout.strip()

    def new_database(self):
        self.databases += 1
        self.administer(f"CREATE DATABASE fleet{self.databases}", "postgres")
        self.administer((TOP / "dist/fleet.sql").read_text())

    def add_role(self, name, group):
        self.administer(f"CREATE ROLE {name} LOGIN PASSWORD '{name}-secret' IN ROLE {group}")
        with open(os.environ["PGPASSFILE"], "a") as passwords:
            print(f"*:*:*:{name}:{name}-secret", file=passwords)
