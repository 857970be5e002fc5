"""From a warehouse's scope to a verified release, or to a comparison of releases."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from threadpoolctl import threadpool_limits

from tastedb.domain import settings
from tastedb.domain.errors import TasteError
from tastedb.domain.words import counted
from tastedb.pipeline.runner import Progress
from tastedb.privacy import outputs
from tastedb.privacy.checker import check
from tastedb.privacy.cost import Cost, Map, measure
from tastedb.privacy.mode import Mode
from tastedb.privacy.population import Population, Release
from tastedb.privacy.sets import Array, from_pairs
from tastedb.privacy.utility import folds_of
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record
from tastedb.warehouse.scripts import SQL

HERE = SQL / "scripts/privacy"
MOST_USERS_SCORED = 100_000
MOST_USERS_COMPARED = 10_000
LEGEND_LIMIT = (
    "The legend lies outside the guarantee. It tells which items have k fans, and how many to "
    "the multiple of k below."
)
TABLES = {
    "--key": "SELECT user_id, pseudonym FROM release_key",
    "--legend": "FROM legend",
    "--out": "FROM release",
}
NUMBERED_HOLDINGS = """
    SELECT "user", item
    FROM tastedb_core.holdings
    JOIN tastedb_core.scope_users USING (scope, user_key)
    JOIN tastedb_core.scope_items USING (scope, item_key)
    WHERE scope = getvariable('scope')
"""


def anonymize(
    db: DuckDBPyConnection, scope: str, mode: Mode, paths: Mapping[str, Path], progress: Progress
) -> Record:
    """Write the tables of the options in `paths`, if the release passes the checker."""
    loaded = [source for (source,) in db.sql("SELECT DISTINCT source FROM load_files").fetchall()]
    outputs.spare_the_irreplaceable(paths, loaded)
    progress("choosing what to release", 0)
    population, is_mainstream = _read(db, scope, mode)
    folds = folds_of(population.sample(MOST_USERS_SCORED))
    with _threads(db) as spread:
        release, cost = measure(population, mode, is_mainstream, folds, spread)
    if not cost.rows:
        raise TasteError(f"Nothing was written: no {mode.k} users share any {mode.entries}.")
    progress("checking the release", 0)
    _stage(db, mode, release)
    _verify(db, mode)
    wanted, escaped = [option for option in TABLES if option in paths], []
    with outputs.drafts([paths[option] for option in wanted]) as drafts:
        for option, draft in zip(wanted, drafts, strict=True):
            # Pseudonyms are random, so their order tells nothing.
            if outputs.write_table(db.sql(TABLES[option]), "#1, #2", draft):
                escaped.append(str(paths[option]))
            if option == "--key":
                draft.chmod(0o600)
    files = {option[2:]: str(paths[option]) if option in paths else None for option in TABLES}
    return {
        "scope": scope,
        **_outcome(mode, cost),
        **files,
        "escaped": escaped,
        "limits": [LEGEND_LIMIT] * ("--legend" in paths) + mode.limits,
    }


def compare(
    db: DuckDBPyConnection, scope: str, modes: Sequence[Mode], progress: Progress
) -> Record:
    """What each mode would cost."""
    least = min(modes, key=lambda mode: (mode.k, bool(mode.generalize)))
    whole, is_mainstream = _read(db, scope, least)
    if whole.genres.max() < 0:
        modes = [mode for mode in modes if mode.generalize != "genre"]
    population = whole.sample(MOST_USERS_COMPARED)
    folds, outcomes = folds_of(population), list[Record]()
    with _threads(db) as spread:
        for mode in modes:
            progress("comparing releases", len(outcomes) / len(modes))
            _, cost = measure(population, mode, is_mainstream, folds, spread)
            outcomes.append(_outcome(mode, cost))
    users = {"users": whole.sets.shape[0], "users_compared": population.sets.shape[0]}
    return {"scope": scope, **users, "releases": outcomes}


def _outcome(mode: Mode, cost: Cost) -> Record:
    return {"mode": mode.name, **asdict(mode), "guarantee": mode.guarantee, **asdict(cost)}


def _read(db: DuckDBPyConnection, scope: str, mode: Mode) -> tuple[Population, Array]:
    """The scope's users, if `mode` can serve them, and which items are in the most popular bin."""
    db.execute(f"SET VARIABLE scope = {literal(scope)}")
    db.execute("CREATE TEMP TABLE catalogue AS\n" + (HERE / "catalogue.sql").read_text("utf-8"))
    catalogue = db.sql("SELECT genre_number, is_mainstream FROM catalogue ORDER BY number")
    genres, is_mainstream = map(np.asarray, catalogue.fetchnumpy().values())
    if mode.generalize == "genre" and genres.max() < 0:
        raise TasteError(f"No item of {scope} has a genre. `tastedb load --as items` adds genres.")
    users, items = map(np.asarray, db.sql(NUMBERED_HOLDINGS).fetchnumpy().values())
    sets = from_pairs(users, items, (users.max() + 1, len(genres)))
    if sets.shape[0] < mode.k:
        few = counted(sets.shape[0], "user")
        raise TasteError(f"Nothing was written: k is {mode.k}, but {scope} has only {few}.")
    return Population(sets, genres, settings.read(db)), is_mainstream


@contextmanager
def _threads(db: DuckDBPyConnection) -> Iterator[Map]:
    [(threads,)] = db.sql("SELECT current_setting('threads')").fetchall()
    pool = ThreadPoolExecutor(threads)
    try:
        # BLAS's own threads would only spin beside these, and could change the clusters.
        with threadpool_limits(1, user_api="blas"):
            yield pool.map if threads > 1 else map
    finally:
        pool.shutdown(cancel_futures=True)


def _stage(db: DuckDBPyConnection, mode: Mode, release: Release) -> None:
    holder, entry = release.sets.nonzero()
    holders = np.unique(holder)
    digits = np.frombuffer(secrets.token_hex(12 * len(holders)).encode(), "S24")
    pseudonyms = np.char.add(b"u", digits)  # a spreadsheet would take bare 12e34 for a number
    inputs = {
        "chosen": {"holder": holder, "entry": entry},
        "labels": {"number": np.arange(len(release.labels)), "label": release.labels},
        "pseudonyms": {"holder": holders, "pseudonym": pa.array(pseudonyms).cast(pa.string())},
    }
    for name, columns in inputs.items():
        db.register(name, pa.table(columns))
    db.execute(
        f"SET VARIABLE k = {mode.k}; SET VARIABLE keep_items = {mode.keep_items};"
        f" SET VARIABLE generalize = {literal(mode.generalize)}::VARCHAR"
    )
    db.execute((HERE / "release.sql").read_text("utf-8"))


def _verify(db: DuckDBPyConnection, mode: Mode) -> None:
    exposed = check(db, "release", mode.k, mode.known).exposed_users
    [(untrue,)] = db.sql("SELECT count(*) FROM untrue_rows").fetchall()
    if exposed or untrue:
        raise TasteError(
            f"Nothing was written: the release failed its check, with {exposed:,} users exposed "
            f"and {untrue:,} untrue rows. This is a fault in tastedb."
        )
