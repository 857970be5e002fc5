"""The process of the `tastedb` command."""

import atexit
import gc
import os
import sys


def run() -> None:
    # Importing numba and pandas makes so many objects that collecting them is slow: again
    # and again during the imports, and when the interpreter is torn down.
    gc.set_threshold(100_000)
    status = 1
    atexit.register(lambda: _leave(status))  # before any library does, so that it runs last

    from tastedb.cli import main

    try:
        main(prog_name="tastedb")
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        raise


def _leave(status: int) -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    run()
