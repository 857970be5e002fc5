"""A scope's exposure as rows, for the audit's tables and for an audit with other options."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from tastedb.arrays import matrix
from tastedb.arrays.dtypes import Array, Spread
from tastedb.pipeline.job import Job
from tastedb.privacy import intervals
from tastedb.privacy.exposure import NEVER, Ranked
from tastedb.privacy.question import EXTRAPOLATED, KNOWNS, stored_attributes
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record, records

FEWEST_DRAWS = 200_000
"""Over all users, which gives a 95% margin of about 0.2 points."""
MOST_DRAWS_EACH = 1024
FACTORS = (2, 10, 100)


def store(job: Job) -> None:
    risk = Risk(job.db, job.scope, stored_attributes(job.db), job.map)
    ranges = [row for factor in FACTORS for row in risk.extrapolation(factor * risk.users)]
    job.write("exposure", pa.Table.from_pylist(risk.totals()))
    job.write("exposure_by_size", pa.Table.from_pylist(risk.by_size()))
    if ranges:
        job.write("exposure_ranges", pa.Table.from_pylist(ranges))


class Risk:
    """Exposure to someone who knows `attributes`, and 1 to 5, `known` or all of a user's items."""

    def __init__(
        self,
        db: DuckDBPyConnection,
        scope: str,
        attributes: Sequence[str],
        spread: Spread,
        known: int | None = None,
    ) -> None:
        self.attributes, self.spread = list(attributes), spread
        self.knowns = sorted({*KNOWNS, known or 1})
        self.extrapolated = sorted({*EXTRAPOLATED, known or EXTRAPOLATED[0]})
        self.bands = records(db, "FROM tastedb_core.collection_bands ORDER BY min_items")
        query = scripts.text("privacy/cohorts", scope=scope, attributes=self.attributes)
        self.seeds, self.cohorts = db.sql(query).fetchnumpy().values()
        [item_seeds] = db.sql(scripts.text("privacy/item_seeds", scope=scope)).fetchnumpy().values()
        self.held, self.users = matrix.read(db, scope), len(self.seeds)
        # A power of two, so that a few more users seldom change anyone's draws.
        self.draws = min(1 << (FEWEST_DRAWS // self.users).bit_length(), MOST_DRAWS_EACH)
        ranked, knowns = Ranked.of(self.held, self.cohorts), np.array(self.knowns)
        self.worst = ranked.at_worst(spread)
        self.drawn = ranked.at_random(self.seeds, item_seeds, knowns, self.draws, spread)

    def totals(self) -> list[Record]:
        """The rows of `audit_exposure`."""
        return [self._total(known) for known in (*self.knowns, None)]

    def _total(self, known: int | None) -> Record:
        at_worst, share = int(self._at_worst(known).sum()), float(np.mean(self._rivals(known) == 0))
        low, high = intervals.wilson(share, self.users * self.draws) if known else (share, share)
        ties = self.drawn.ties[..., self.knowns.index(known)] if known else self.worst.twins
        return {
            "known": known,
            "attributes": self.attributes,
            "users": self.users,
            "at_worst": at_worst,
            "worst_share": at_worst / self.users,
            "unproven": int((self._at_worst(known) & ~self.worst.is_proven).sum()) if known else 0,
            "random_share": share,
            "random_low": low,
            "random_high": high,
            "lot_share": float((1 / ties[ties > 0]).sum() / ties.size),
        }

    def by_size(self) -> list[Record]:
        """The rows of `audit_exposure_by_size`."""
        sizes, rows = np.diff(self.held.user_starts), list[Record]()
        for band in self.bands:
            members = np.flatnonzero((band["min_items"] <= sizes) & (sizes <= band["max_items"]))
            rows += [
                {"band": band["band"], "min_items": band["min_items"], "known": known}
                | {"users": len(members)}
                | {"random_share": float(np.mean(self._rivals(known)[members] == 0))}
                | {"worst_share": float(self._at_worst(known)[members].mean())}
                for known in (KNOWNS if len(members) else ())
            ]
        return rows

    def extrapolation(self, population: int, with_worst: bool = False) -> list[Record]:
        """The range of each share among `population` users. `with_worst` takes further searches."""
        if not intervals.FEWEST_EXTRAPOLATED <= self.users < population:
            return []
        curves = {"random": self._thinned, "worst": self._split}
        asked = [(known, "random") for known in (*self.extrapolated, None)]
        asked += [(known, "worst") for known in self.extrapolated if with_worst]
        rows = []
        for known, basis in asked:
            shares, whole = curves[basis](known), curves[basis](None)
            low, high = intervals.extrapolated(shares, whole, self.users, population)
            measured = {"known": known, "basis": known and basis, "measured_share": shares[0]}
            rows.append(measured | {"population": population, "low": low, "high": high})
        return rows

    def _thinned(self, known: int | None) -> list[float]:
        """The mean share in subsamples, which expose a user if they miss each of the rivals."""
        counts = np.bincount(self._rivals(known).ravel())
        rivals, weights = np.arange(len(counts)), counts / counts.sum()
        return [float(weights @ (1 - 1 / parts) ** rivals) for parts in intervals.FRACTIONS]

    def _split(self, known: int | None) -> list[float]:
        return [float(np.mean(fewest <= (known or NEVER - 1))) for fewest in self._split_fewest]

    @cached_property
    def _split_fewest(self) -> list[Array]:
        """The search again, with the users split at random into halves and into quarters."""
        found = [self.worst.fewest]
        for parts in intervals.FRACTIONS[1:]:
            cohorts = self.cohorts * parts + (self.seeds % np.uint64(parts)).astype(np.int64)
            found.append(Ranked.of(self.held, cohorts).at_worst(self.spread).fewest)
        return found

    def _rivals(self, known: int | None) -> Array:
        """By user and draw, the rivals who hold the known items."""
        if known is None:
            return self.worst.twins[:, None] - 1
        return self.drawn.rivals[..., self.knowns.index(known)]

    def _at_worst(self, known: int | None) -> Array:
        return self.worst.fewest <= known if known else self.worst.twins == 1
