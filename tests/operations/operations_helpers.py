import socket
import socketserver
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace

import psutil

VARIABLE = "TASTEDB_TEST_DATABASE"
HISTORY = {
    "history",
    "definitions",
    "runs",
    "freshness",
    "loads",
    "load_files",
    "set_aside",
    "summary_totals",
}


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return found


def command(warehouse, *arguments):
    return [sys.executable, "-m", "tastedb", "-w", str(warehouse.path), *map(str, arguments)]


def results(warehouse):
    """The rows of every table that does not tell how the warehouse came to be."""
    with warehouse.store.read() as db:
        tables = {name for (name,) in db.sql("SHOW TABLES").fetchall()} - HISTORY
        return {name: sorted(map(_rounded, db.table(name).fetchall())) for name in tables}


def _rounded(row):
    return repr([round(cell, 9) if isinstance(cell, float) else cell for cell in row])


def users(warehouse):
    return {user for (user,) in warehouse.query("SELECT user_id FROM users").fetchall()}


def folder_of(warehouse):
    """What is in the warehouse's folder, besides the lock."""
    return {entry.name for entry in warehouse.path.parent.iterdir() if entry.suffix != ".lock"}


def have_ended(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, processes))


@contextmanager
def cut_after(database, limit):
    """The database's URL through a relay, which drops a connection after `limit` bytes one way."""

    def relay(source, target):
        passed = 0
        with suppress(OSError):
            while passed < limit and (chunk := source.recv(4096)):
                target.sendall(chunk)
                passed += len(chunk)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", database.port)) as server:
                threading.Thread(target=relay, args=(self.request, server)).start()
                relay(server, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever).start()
        try:
            yield replace(database, port=listener.server_address[1]).url
        finally:
            listener.shutdown()
