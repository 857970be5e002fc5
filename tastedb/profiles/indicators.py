"""Writes what each user heard in each period, and the period's entropies, tops and knees."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import starmap
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Array, Ints, Offsets
from tastedb.arrays.runs import starts_of
from tastedb.domain.features import FEATURES, MUSIC, TIME_SLOTS, WEEKDAYS
from tastedb.pipeline.job import Job
from tastedb.profiles.days import UNDATED
from tastedb.profiles.tallies import Tallies, tally

CHOICES = {"weekday": len(WEEKDAYS), "time_slot": len(TIME_SLOTS)}


class Periods(NamedTuple):
    labels: dict[str, Array]
    """The columns that name each period."""
    spans: Offsets
    """A row for each, with its first listen and the end of its last."""


def id_orders_of(job: Job) -> dict[str, Ints]:
    """For each feature, its values' `id_order` by their keys, which are taken without a sign."""

    def by_key(table: str, key: str) -> Ints:
        keys, orders = job.arrays(f"SELECT abs({key}), id_order FROM tastedb_core.{table}").values()
        found = np.zeros(keys.max(initial=0) + 1, np.int32)
        found[keys] = orders
        return found

    music, times = by_key("items", "item_key"), by_key("calendar", "value_key")
    return {feature: music if feature in MUSIC else times for feature in FEATURES}


def write_indicators(
    job: Job, listens: dict[str, Array], day_starts: Offsets, id_orders: dict[str, Ints]
) -> None:
    """`listens` are in order of user and day, and `day_starts` has where each such day starts."""

    def tallies(periods: Periods) -> Iterator[tuple[str, dict[str, Array], Tallies]]:
        chunk = 1 + len(periods.spans) // job.threads
        for feature in FEATURES:
            task = partial(
                tally, listens[feature], listens["weight"], id_orders[feature], periods.spans
            )
            for at, part in enumerate(job.map(task, len(periods.spans), chunk)):
                own = slice(at * chunk, (at + 1) * chunk)
                yield feature, {name: rows[own] for name, rows in periods.labels.items()}, part

    def write(table: str, parts: Iterable[pa.Table]) -> None:
        if tables := list(parts):
            job.write(table, pa.concat_tables(tables, promote_options="default"))

    histories, months, years = _periods(listens, day_starts)
    parts = [*tallies(histories), *tallies(months)]
    write("value_counts", starmap(_counts, parts))
    write("indicators", starmap(_indicators, parts))
    write("yearly_indicators", starmap(_indicators, tallies(years)))


def _periods(listens: dict[str, Array], day_starts: Offsets) -> tuple[Periods, Periods, Periods]:
    """Each user's whole history, and their months and years with listens."""
    users, days = (listens[column][day_starts[:-1]] for column in ("user_key", "day"))

    def split_by(**dates: Array) -> Periods:
        starts = starts_of(users, *dates.values())
        spans = np.column_stack([starts[:-1], starts[1:]])
        spans = spans[days[starts[:-1]] != UNDATED] if dates else spans
        labels = {name: column[spans[:, 0]] for name, column in dates.items()}
        return Periods({"user_key": users[spans[:, 0]], **labels}, day_starts[spans])

    months = days.astype("datetime64[D]").astype("datetime64[M]")
    years = 1970 + months.astype(np.int64) // 12
    return split_by(), split_by(month=months.astype("datetime64[D]")), split_by(year=years)


def _counts(feature: str, labels: dict[str, Array], found: Tallies) -> pa.Table:
    periods = pa.array(np.arange(len(found.totals), dtype=np.int32).repeat(np.diff(found.starts)))
    columns = {name: pa.array(rows).take(periods) for name, rows in labels.items()}
    return pa.table(columns | {"value_key": _signed(feature, found.keys), "listens": found.listens})


def _indicators(feature: str, labels: dict[str, Array], found: Tallies) -> pa.Table:
    sizes = np.diff(found.starts)
    most_nats = np.log(CHOICES.get(feature) or np.maximum(sizes, 2))
    columns = {
        "feature": pa.repeat(feature, len(sizes)),
        "total": found.totals,
        "distinct_values": sizes,
        "entropy": np.minimum((found.nats / most_nats).round(14), 1),
        "top_key": _signed(feature, found.top_keys),
    }
    if feature in MUSIC:
        columns["representative_from"] = found.thresholds
    return pa.table(labels | columns).filter(sizes > 0)


def _signed(feature: str, keys: Ints) -> Ints:
    return keys if feature in MUSIC else -keys
