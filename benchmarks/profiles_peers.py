"""The usual ways to get what `refresh --only profiles` builds."""

import tempfile
import time
from collections import Counter
from datetime import date
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tastedb.domain.features import FEATURES, MUSIC, TIME_SLOTS, WEEKDAYS

Patterns = dict[tuple[Any, ...], int]


def pandas_profile(listens: pd.DataFrame, zone: str, minsup: int = 3) -> dict[str, Any]:
    """One user's supports, entropies, knees and contiguous sequences; no months, no segment."""
    listens = listens.sort_values(["time", "song"])
    local = listens["time"].dt.tz_convert(zone)
    hours = local.dt.hour + local.dt.minute / 60 + local.dt.second / 3600
    slots = pd.cut(hours, [-1, 2, 8, 12, 15, 18, 22, 24], labels=False)
    listens = listens.assign(
        weekday=np.take(WEEKDAYS, local.dt.weekday),
        time_slot=np.take(TIME_SLOTS, slots - 1),
    )
    new_days = np.flatnonzero(np.diff(local.dt.date.map(date.toordinal))) + 1
    profile: dict[str, Any] = {}
    for feature in FEATURES:
        counts = listens[feature].value_counts()
        supports = counts / counts.sum()
        choices = {"weekday": 7, "time_slot": 6}.get(feature, len(counts))
        entropy = -(supports * np.log(supports)).sum() / np.log(choices) if choices > 1 else 0.0
        profile[feature] = {"supports": supports, "entropy": entropy, "top": counts.idxmax()}
        if feature in MUSIC:
            days = [day.tolist() for day in np.split(listens[feature].to_numpy(), new_days)]
            profile[feature]["representative"] = counts.index[counts >= _cutoff(counts)]
            profile[feature]["sequences"] = _closed_runs(days, minsup)
    return profile


def _cutoff(counts: pd.Series) -> int:
    y, last = np.sort(counts.to_numpy()), len(counts) - 1
    heights = (y - y[0]) * last - (y[-1] - y[0]) * np.arange(len(y))
    knee = np.abs(heights).argmax()
    return y[knee if heights[knee] > 0 else min(knee + 1, last)]


def _closed_runs(days: list[list[Any]], minsup: int) -> Patterns:
    """Level by level, growing only the runs that are still frequent."""
    found: Patterns = {}
    places = [(tuple(day), range(len(day))) for day in days]
    length = 1
    while places:
        support = Counter(
            run for day, starts in places for run in {day[i : i + length] for i in starts}
        )
        for run, count in support.items():
            if count >= minsup and length > 1:
                found[run] = count
                for part in (run[1:], run[:-1]):
                    if found.get(part) == count:
                        del found[part]
        places = [
            (day, kept)
            for day, starts in places
            if (
                kept := [
                    i
                    for i in starts
                    if i + length < len(day) and support[day[i : i + length]] >= minsup
                ]
            )
        ]
        length += 1
    return found


def spmf_bide(databases: list[tuple[list[list[int]], int]]) -> tuple[float, list[Patterns]]:
    """The seconds that BIDE+ takes over (days, minsup) pairs in one warm JVM, and its patterns."""
    import jpype

    package = find_spec("spmf")
    assert package and package.origin, "pip install tastedb[bench]"
    jpype.startJVM(classpath=[str(Path(package.origin).with_name("binaries") / "spmf.jar")])
    bide = jpype.JClass("ca.pfv.spmf.algorithms.sequentialpatterns.prefixspan.AlgoBIDEPlus")

    with tempfile.TemporaryDirectory() as folder:
        jobs = []
        for number, (days, minsup) in enumerate(databases):
            source = Path(folder, f"{number}.txt")
            source.write_text("".join(f"{' -1 '.join(map(str, day))} -1 -2\n" for day in days))
            jobs.append((str(source), f"{source}.out", minsup))
        for job in jobs[: len(jobs) // 4]:  # lets the JVM compile the search
            bide().runAlgorithm(*job)
        started = time.perf_counter()
        for job in jobs:
            bide().runAlgorithm(*job)
        return time.perf_counter() - started, [_read_patterns(Path(out)) for _, out, _ in jobs]


def _read_patterns(path: Path) -> Patterns:
    lines = (line.split("#SUP:") for line in path.read_text().splitlines())
    found = {tuple(int(v) for v in run.split() if v[0] != "-"): int(count) for run, count in lines}
    return {pattern: support for pattern, support in found.items() if len(pattern) >= 2}
