"""Aliases and exclusions. They are only recorded here; the models apply them."""

from collections.abc import Iterable, Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.domain.levels import CATALOGUE_LEVELS
from tastedb.domain.names import fold
from tastedb.warehouse.quoting import literal, rows
from tastedb.warehouse.scripts import run
from tastedb.warehouse.store import Draft

Row = tuple[Any, ...]


def merge(draft: Draft, pairs: Sequence[tuple[str, str]]) -> None:
    """Record that each artist stands for its target."""
    if not pairs:
        raise UsageError("There is no artist to merge.")
    ids = _references(draft.db, "artist", [text for pair in pairs for text in pair], is_single=True)
    stored = draft.db.sql("FROM tastedb_raw.aliases WHERE target_id IS NOT NULL").fetchall()
    targets = {artist_id: target_id for _, artist_id, _, target_id in stored}
    new: dict[str, Row] = {}
    for artist, target in pairs:
        artist_id, target_id = ids[artist.strip()], ids[target.strip()]
        # A list of spellings usually has some that already fold to their target.
        if artist_id == target_id and len(pairs) > 1:
            continue
        if artist_id in new and targets[artist_id] != target_id:
            raise UsageError(
                f"{artist!r} is merged into both {new[artist_id][2]!r} and {target!r}."
            )
        if _leads_to(targets, target_id, artist_id):
            raise UsageError(f"{target!r} already stands for {artist!r}.")
        new[artist_id] = artist.strip(), artist_id, target.strip(), target_id
        targets[artist_id] = target_id
    same = f"target_id IS NOT NULL AND artist_id IN ({rows(zip([*new, None]))})"
    _replace(draft, "aliases", same, *new.values())


def _leads_to(targets: dict[str, str], start: str, end: str) -> bool:
    seen = set()
    while start != end and start in targets and start not in seen:
        seen.add(start)
        start = targets[start]
    return start == end


def keep_apart(draft: Draft, spelling: str) -> None:
    spelling = spelling.strip()
    spelled = f"artist = {literal(spelling)} AND artist_id IS NULL"
    if not draft.db.sql(f"FROM tastedb_raw.mentions WHERE {spelled} LIMIT 1").fetchall():
        raise UsageError(f"No artist without an id is spelled exactly {spelling!r}.")
    artist_id = f"name:{fold(spelling)} AS {spelling}"
    row = spelling, artist_id, None, None
    _replace(draft, "aliases", f"artist_id = {literal(artist_id)} AND target IS NULL", row)


def remove_alias(draft: Draft, artist: str) -> None:
    exact = f"artist = {literal(artist.strip())}"
    folded = f"artist_id = {literal(f'name:{fold(artist)}')}"
    if not (_replace(draft, "aliases", exact) or _replace(draft, "aliases", folded)):
        raise UsageError(f"There is no alias for {artist!r}. `tastedb alias` lists them.")


def exclude(draft: Draft, level: str, name: str, artist: str | None) -> None:
    if level not in CATALOGUE_LEVELS:
        raise UsageError(
            f"There is no level {level!r}. Choose from: {', '.join(CATALOGUE_LEVELS)}."
        )
    if artist and level in ("artist", "genre"):
        raise UsageError("--artist narrows down a song, an album or an item.")
    [item_id] = _references(draft.db, level, [name]).values()
    if artist and not _references(draft.db, "artist", [artist])[artist.strip()].startswith("name:"):
        raise UsageError("--artist takes a name, not an id.")
    folded = fold(artist.removeprefix("name:")) if artist else None
    same = f"item_id = {literal(item_id)} AND {_of_kind(level, artist)}"
    _replace(draft, "exclusions", same, (level, name.strip(), item_id, artist, folded))


def include(draft: Draft, level: str, name: str, artist: str | None) -> None:
    named = f"(name = {literal(name.strip())} OR item_id = {literal(f'name:{fold(name)}')})"
    if not _replace(draft, "exclusions", f"{named} AND {_of_kind(level, artist)}"):
        raise UsageError(f"The {level} {name!r} is not excluded. `tastedb exclude` lists what is.")


def _of_kind(level: str, artist: str | None) -> str:
    folded = fold(artist.removeprefix("name:")) if artist else None
    return f"level = {literal(level)} AND artist_folded IS NOT DISTINCT FROM {literal(folded)}"


def _references(
    db: DuckDBPyConnection, level: str, texts: Iterable[str], is_single: bool = False
) -> dict[str, str]:
    """The id that each trimmed text stands for. Unknown text is a typo, unless it has a prefix.

    With `is_single`, a name that several artists with ids share is refused.
    """
    distinct = list(dict.fromkeys(text.strip() for text in texts))
    folded = [fold(text.removeprefix("name:")) for text in distinct]
    found = run(db, "ingest/look_up", level=level, texts=distinct, folded=folded)
    answers = {text: answer for text, *answer in found}
    ids = {}
    for text, name in zip(distinct, folded, strict=True):
        is_id, is_name, apart_id, own_ids = answers[text]
        if text.startswith("id:"):
            ids[text] = text.removeprefix("id:")
        elif text.startswith("name:"):
            ids[text] = text if " AS " in text or "|" in text else f"name:{name}"
        elif is_id and is_name:
            raise UsageError(f"{text!r} is both an id and a name. Write id:{text} or name:{text}.")
        elif is_id or is_name:
            ids[text] = apart_id or (text if is_id else f"name:{name}")
        else:
            advice = f"For one not loaded yet, write name:{text}."
            raise UsageError(f"No {level} has the name or id {text!r}. {advice}")
        if is_single and ids[text] == f"name:{name}" and len(own_ids) > 1:
            listed = ", ".join(f"id:{own_id}" for own_id in own_ids[:10])
            raise UsageError(f"Several artists are called {text!r}. Give one of {listed}.")
    return ids


def _replace(draft: Draft, table: str, condition: str, *new: Row) -> bool:
    """Put the new rows in the place of those that meet `condition`. True if there were any."""
    old = draft.db.execute(
        f"DELETE FROM tastedb_raw.{table} WHERE {condition} RETURNING *"
    ).fetchall()
    if new:
        draft.db.execute(f"INSERT INTO tastedb_raw.{table} {rows(new)}")
    draft.is_discarded = set(old) == set(new)
    draft.facts_changed()
    return bool(old)
