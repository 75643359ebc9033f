"""A throwaway PostgreSQL cluster, which listens only on a socket in its own temporary folder."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

PASSWORD = "hunter2"


class Cluster:
    def __enter__(self):
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = debians[-1] if debians else shutil.which("initdb")
        assert initdb, "Install PostgreSQL, as with: apt-get install postgresql"
        self._programs = Path(initdb).parent
        self._numbers = itertools.count()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        self.folder = Path(tempfile.mkdtemp(prefix="frontdesk-pg-", dir="/tmp"))
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            for path in self.folder, self.folder / "password":
                shutil.chown(path, self._user)
        access = ["--username=desk", "--auth=scram-sha-256", "--pwfile=password"]
        self._run("initdb", *access, "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-k {self.folder} -c listen_addresses= -c fsync=off -c max_connections=300"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def new_database(self):
        """Its URL."""
        name = f"test{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://desk:{PASSWORD}@/{name}?host={self.folder}"

    def _run(self, program, *args):
        command = [self._programs / program, "--pgdata=data", *args]
        subprocess.run(
            command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL
        )
