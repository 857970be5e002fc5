"""From a warehouse's scope to a verified release, or to a comparison of releases."""

import secrets
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection, IOException

from tastedb.arrays import matrix
from tastedb.arrays.dtypes import Array
from tastedb.domain import settings
from tastedb.domain.errors import TasteError
from tastedb.domain.words import counted
from tastedb.pipeline.executors import Threads
from tastedb.pipeline.memory import Memory
from tastedb.pipeline.runner import Progress
from tastedb.privacy import outputs
from tastedb.privacy.checker import check, minority_rows
from tastedb.privacy.cost import measure
from tastedb.privacy.mode import Mode
from tastedb.privacy.population import Population, Release
from tastedb.privacy.utility import folds_of
from tastedb.warehouse import scripts
from tastedb.warehouse.files import replacing
from tastedb.warehouse.records import Record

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


def anonymize(
    db: DuckDBPyConnection, scope: str, mode: Mode, paths: Mapping[str, Path], progress: Progress
) -> Record:
    """Write the tables of the options in `paths`, if the release passes the checker."""
    loaded = db.sql("SELECT DISTINCT source, path FROM tastedb_raw.files").fetchall()
    outputs.refuse_overwriting(paths, loaded)
    Memory(db).for_arrays("release", scope)
    progress("choosing what to release", 0)
    population, is_mainstream = read(db, scope, mode)
    folds = folds_of(population.sample(MOST_USERS_SCORED))
    release, cost = measure(population, mode, is_mainstream, folds, Threads.of(db))
    if not cost["rows"]:
        raise TasteError(f"Nothing was written: no {mode.k} users share any {mode.entries}.")
    progress("checking the release", 0)
    _stage(db, scope, mode, release)
    escaped = _write(db, paths)
    files = {option[2:]: str(paths[option]) if option in paths else None for option in TABLES}
    return {
        "scope": scope,
        **_outcome(scope, mode, cost),
        **files,
        "escaped": escaped,
        "limits": [LEGEND_LIMIT] * ("--legend" in paths) + mode.limits,
    }


def compare(
    db: DuckDBPyConnection, scope: str, modes: Sequence[Mode], progress: Progress
) -> Record:
    """What each mode would cost."""
    Memory(db).for_arrays("audit", scope)  # as much, since only a sample is released
    least = min(modes, key=lambda mode: (mode.k, bool(mode.generalize)))
    whole, is_mainstream = read(db, scope, least)
    if whole.genres.max() < 0:
        modes = [mode for mode in modes if mode.generalize != "genre"]
    population = whole.sample(MOST_USERS_COMPARED)
    folds, outcomes = folds_of(population), list[Record]()
    for mode in modes:
        progress("comparing releases", len(outcomes) / len(modes))
        _, cost = measure(population, mode, is_mainstream, folds, Threads.of(db))
        outcomes.append(_outcome(scope, mode, cost))
    users = {"users": whole.sets.shape[0], "users_compared": population.sets.shape[0]}
    return {"scope": scope, **users, "releases": outcomes}


def _outcome(scope: str, mode: Mode, cost: Record) -> Record:
    command = ["tastedb", "anonymize", "--out", "release.csv", "--scope", scope, *mode.options]
    described = {"mode": mode.name, **asdict(mode), "guarantee": mode.guarantee}
    return {**described, "command": shlex.join(command), **cost}


def read(db: DuckDBPyConnection, scope: str, mode: Mode) -> tuple[Population, Array]:
    """The scope's users, if `mode` can serve them, and which items are in the most popular bin."""
    scripts.run(db, "privacy/catalogue", scope=scope)
    catalogue = db.sql("SELECT genre_number, is_mainstream FROM catalogue ORDER BY number")
    genres, is_mainstream = map(np.asarray, catalogue.fetchnumpy().values())
    if mode.generalize == "genre" and genres.max() < 0:
        raise TasteError(f"No item of {scope} has a genre. `tastedb load --as items` adds genres.")
    sets = matrix.to_sparse(matrix.read(db, scope))
    if sets.shape[0] < mode.k:
        few = counted(sets.shape[0], "user")
        raise TasteError(f"Nothing was written: k is {mode.k}, but {scope} has only {few}.")
    return Population(sets, genres, settings.read(db)), is_mainstream


def _write(db: DuckDBPyConnection, paths: Mapping[str, Path]) -> list[str]:
    """Write all the files or none. Gives those in which text was escaped for spreadsheets."""
    escaped = []
    try:
        with replacing(*paths.values()) as drafts:
            for option, draft in zip(paths, drafts, strict=True):
                # Pseudonyms are random, so their order tells nothing.
                if outputs.write_table(db.sql(TABLES[option]), "#1, #2", draft):
                    escaped.append(str(paths[option]))
                if option == "--key":
                    draft.chmod(0o600)
    except (OSError, IOException) as error:
        raise TasteError(f"Nothing was written: {error}") from error
    return escaped


def _stage(db: DuckDBPyConnection, scope: str, mode: Mode, release: Release) -> None:
    """Make the temporary tables that `TABLES` reads, and verify the release."""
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
    options = {"k": mode.k, "keep_items": mode.keep_items, "generalize": mode.generalize}
    [(untrue,)] = scripts.run(db, "privacy/release", scope=scope, **options)
    exposed = check(db, "release", mode.k, mode.known).exposed_users
    if mode.smooth:
        untrue = minority_rows(db, "untrue_rows")
    if exposed or untrue:
        raise TasteError(
            f"Nothing was written: the release failed its check, with {exposed:,} users exposed "
            f"and {untrue:,} untrue rows. This is a fault in tastedb."
        )
