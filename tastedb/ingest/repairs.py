"""Aliases and exclusions. They are only recorded here; the models apply them."""

from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.domain.levels import CATALOGUE_LEVELS
from tastedb.domain.names import fold
from tastedb.warehouse.quoting import literal, rows
from tastedb.warehouse.scripts import run
from tastedb.warehouse.store import Store

Row = tuple[Any, ...]


def merge(store: Store, artist: str, target: str) -> None:
    with store.read() as db:
        artist_id, target_id = _one_artist(db, artist), _one_artist(db, target)
        aliases = "SELECT artist_id, target_id FROM tastedb_raw.aliases WHERE target_id NOT NULL"
        targets = dict(db.sql(aliases).fetchall())
    link = target_id
    while link != artist_id and link in targets:
        link = targets.pop(link)
    if link == artist_id:
        raise UsageError(f"{target!r} already stands for {artist!r}.")
    row = artist.strip(), artist_id, target.strip(), target_id
    _record(store, "aliases", f"artist_id = {literal(artist_id)}", row)


def keep_apart(store: Store, spelling: str) -> None:
    spelling = spelling.strip()
    with store.read() as db:
        spelled = f"artist = {literal(spelling)} AND artist_id IS NULL"
        if not db.sql(f"FROM tastedb_raw.mentions WHERE {spelled} LIMIT 1").fetchall():
            raise UsageError(f"No artist without an id is spelled exactly {spelling!r}.")
    artist_id = f"name:{fold(spelling)} AS {spelling}"
    row = spelling, artist_id, None, None
    _record(store, "aliases", f"artist_id = {literal(artist_id)} AND target IS NULL", row)


def remove_alias(store: Store, artist: str) -> None:
    exact = f"artist = {literal(artist.strip())}"
    folded = f"artist_id = {literal(f'name:{fold(artist)}')}"
    if not (_remove(store, "aliases", exact) or _remove(store, "aliases", folded)):
        raise UsageError(f"There is no alias for {artist!r}. `tastedb alias` lists them.")


def exclude(store: Store, level: str, name: str, artist: str | None) -> None:
    if level not in CATALOGUE_LEVELS:
        raise UsageError(
            f"There is no level {level!r}. Choose from: {', '.join(CATALOGUE_LEVELS)}."
        )
    if artist and level in ("artist", "genre"):
        raise UsageError("--artist narrows down a song, an album or an item.")
    with store.read() as db:
        item_id = _reference(db, level, name)
        if artist and not _reference(db, "artist", artist).startswith("name:"):
            raise UsageError("--artist takes a name, not an id.")
    folded = fold(artist.removeprefix("name:")) if artist else None
    same = f"item_id = {literal(item_id)} AND {_of_kind(level, artist)}"
    _record(store, "exclusions", same, (level, name.strip(), item_id, artist, folded))


def include(store: Store, level: str, name: str, artist: str | None) -> None:
    named = f"(name = {literal(name.strip())} OR item_id = {literal(f'name:{fold(name)}')})"
    if not _remove(store, "exclusions", f"{named} AND {_of_kind(level, artist)}"):
        raise UsageError(f"The {level} {name!r} is not excluded. `tastedb exclude` lists what is.")


def _of_kind(level: str, artist: str | None) -> str:
    folded = fold(artist.removeprefix("name:")) if artist else None
    return f"level = {literal(level)} AND artist_folded IS NOT DISTINCT FROM {literal(folded)}"


def _reference(db: DuckDBPyConnection, level: str, text: str) -> str:
    """The id that `text` stands for. Unknown text is refused as a typo, unless it has a prefix."""
    text = text.strip()
    if text.startswith("id:"):
        return text.removeprefix("id:")
    if text.startswith("name:"):
        return text if " AS " in text or "|" in text else f"name:{fold(text.removeprefix('name:'))}"
    [(is_id, is_name, apart_id)] = run(
        db, "ingest/look_up", level=level, text=text, folded=fold(text)
    )
    if is_id and is_name:
        raise UsageError(f"{text!r} is both an id and a name. Write id:{text} or name:{text}.")
    if not (is_id or is_name):
        raise UsageError(
            f"No {level} has the name or id {text!r}. For one not loaded yet, write name:{text}."
        )
    return apart_id or (text if is_id else f"name:{fold(text)}")


def _one_artist(db: DuckDBPyConnection, text: str) -> str:
    """As `_reference`, but a name that several artists with ids share is refused."""
    artist_id = _reference(db, "artist", text)
    [(ids, is_without_id)] = db.sql(
        "SELECT list(DISTINCT artist_id ORDER BY artist_id), bool_or(artist_id IS NULL) "
        f"FROM tastedb_raw.mentions WHERE 'name:' || artist_folded = {literal(artist_id)}"
    ).fetchall()
    if ids and len(ids) > 1 and not is_without_id:
        listed = ", ".join(f"id:{own_id}" for own_id in ids[:10])
        raise UsageError(f"Several artists are called {text!r}. Give one of {listed}.")
    return artist_id


def _record(store: Store, table: str, same: str, row: Row) -> None:
    """Put `row` in the place of those that meet the condition `same`."""
    if _rows(store, table, same) != [row]:
        with store.write() as draft:
            draft.db.execute(f"DELETE FROM tastedb_raw.{table} WHERE {same}")
            draft.db.execute(f"INSERT INTO tastedb_raw.{table} {rows([row])}")
            draft.facts_changed()


def _remove(store: Store, table: str, condition: str) -> bool:
    if is_there := bool(_rows(store, table, condition)):
        with store.write() as draft:
            draft.db.execute(f"DELETE FROM tastedb_raw.{table} WHERE {condition}")
            draft.facts_changed()
    return is_there


def _rows(store: Store, table: str, condition: str) -> list[Row]:
    with store.read() as db:
        return db.sql(f"FROM tastedb_raw.{table} WHERE {condition}").fetchall()
