"""A PostgreSQL server of one's own on loopback, for the benchmarks and the tests."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote


def programs():
    """The folder that holds initdb, or None."""
    found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


@dataclass(frozen=True)
class Database:
    port: int
    password: str
    name: str = "postgres"
    user: str = "postgres"

    @property
    def url(self):
        login = f"{self.user}:{quote(self.password, safe='')}"
        return f"postgresql://{login}@127.0.0.1:{self.port}/{self.name}"

    def connect(self):
        from adbc_driver_postgresql import dbapi

        return dbapi.connect(self.url, autocommit=True)

    def run(self, script):
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.executescript(script)

    def rows(self, query):
        with self.connect() as connection, connection.cursor() as cursor:
            return cursor.execute(query).fetchall()

    def new_database(self):
        self.run(f"CREATE DATABASE {(name := f'test_{secrets.token_hex(4)}')}")
        return replace(self, name=name)


@contextmanager
def running_server(*settings):
    """Its superuser's database. `settings` are such as "fsync=off"."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    password = f"{secrets.token_hex(6)}@/{secrets.token_hex(6)}"
    # PostgreSQL refuses to run as root.
    user = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="tastedb-postgres-") as folder:
        if user:
            shutil.chown(folder, user["user"])

        def call(program, *arguments):
            command = [programs() / program, "--pgdata", "data", *arguments]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, **user)

        (secret := Path(folder, "password")).write_text(password)
        secret.chmod(0o644)
        cluster = "--username=postgres", "--encoding=UTF8", "--locale=C", "--no-sync"
        call("initdb", *cluster, "--auth=password", "--pwfile=password")
        settings = (
            f"port={port}",
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            *settings,
        )
        options = " ".join(f"-c {setting}" for setting in settings)
        call("pg_ctl", "start", "--wait", "--log=log", "--options", options)
        try:
            yield Database(port, password)
        finally:
            call("pg_ctl", "stop", "--mode=immediate")
