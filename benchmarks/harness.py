"""Timing whole commands, and printing each figure beside its target."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("TASTEDB_BENCH_DATA") or Path(__file__).with_name("data"))

# A child's peak memory starts from its parent's, so a small process stands between.
LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def process(*command: object) -> Cost:
    """The wall time and peak memory of a whole process."""
    launcher = [sys.executable, "-c", LAUNCHER, *map(str, command)]
    answer = subprocess.run(launcher, capture_output=True, text=True)
    if answer.returncode:
        sys.exit(answer.stderr)
    seconds, peak = map(float, answer.stdout.split())
    return Cost(seconds, peak / 1e9)


def command(warehouse: Path, *arguments: object) -> Cost:
    """The cost of `tastedb ARGUMENTS`, from start to exit."""
    return process(sys.executable, "-m", "tastedb", "--warehouse", warehouse, *arguments)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def cached(name: str, write: Callable[[Path], object]) -> Path:
    """A generated input, which is kept between runs."""
    if not (path := DATA / name).exists():
        DATA.mkdir(parents=True, exist_ok=True)
        write(partial := path.with_name(f"partial-{name}"))
        partial.rename(path)
    return path


@contextmanager
def new_warehouse() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "taste.duckdb"


def report(what: str, figure: object, target: str = "", met: bool | None = None) -> None:
    verdict = {None: "", True: "met", False: "MISSED"}[met if met is None else bool(met)]
    print(f"{what:<62} {figure!s:>22}  {target:<16} {verdict}".rstrip(), flush=True)
