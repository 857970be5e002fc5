"""Reads a table of artists and their targets, in any form that `load` reads."""

import re
import tempfile
from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest import readers
from tastedb.ingest.readers.batch import Batch, Options
from tastedb.ingest.sources import name_of

HEADER = re.compile(r"(?i)\s*(target|to|into|canonical|new|correct)[ _]?(name|artist|id)?\s*")


def read_aliases(db: DuckDBPyConnection, source: object) -> list[tuple[str, str]]:
    """From the columns `artist` and `target`, or else from the first two."""
    try:
        pairs = _read(db, source, "artist", "target", header=True)
    except UsageError:
        pairs = _read(db, source, "1", "2", header=False)
        if pairs and HEADER.fullmatch(pairs[0][1]):
            del pairs[0]
    for number, (artist, target) in enumerate(pairs, 1):
        if not (artist.strip() and target.strip()):
            raise TasteError(f"{name_of(source)}, row {number}: the artist or the target is blank.")
    return pairs


def _read(
    db: DuckDBPyConnection, source: object, artist: str, target: str, header: bool
) -> list[tuple[str, str]]:
    # A reader fills fields, and `album_artist` is its second one for an artist's name.
    options = Options(kind="items", map={"artist": artist, "album_artist": target}, header=header)
    texts = "coalesce(artist::VARCHAR, ''), coalesce(album_artist::VARCHAR, '')"
    with tempfile.TemporaryDirectory() as scratch:
        return [
            pair
            for batch in readers.read(db, source, options, Path(scratch))
            if isinstance(batch, Batch)
            for pair in db.sql(f"SELECT {texts} FROM {batch.relation}").fetchall()
        ]
