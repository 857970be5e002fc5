"""Copies `main` to a PostgreSQL schema, in one transaction."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import duckdb

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.words import counted
from tastedb.operations import postgres
from tastedb.operations.postgres_layout import layout_of
from tastedb.operations.postgres_schema import Mark, Schema
from tastedb.operations.register import Register
from tastedb.operations.remote import Remote
from tastedb.operations.tables import Tables, chosen, is_unreadable, remarks
from tastedb.pipeline.cache import digest
from tastedb.pipeline.versions import keys_of
from tastedb.warehouse.scripts import run
from tastedb.warehouse.store import Store

NAME_BYTES = 63


@dataclass
class Published:
    target: str
    rows: dict[str, int] = field(default_factory=dict)
    """For each table that was sent."""
    unchanged: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    """The tables of an earlier publish that `main` no longer has."""
    emptied: list[str] = field(default_factory=list)
    """Those that could not be dropped or sent, and must not keep their rows."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Each view that cannot be read, and why."""
    behind: list[str] = field(default_factory=list)
    """The families of results that were due a refresh."""

    def summary(self) -> list[str]:
        rows, tables = counted(sum(self.rows.values()), "row"), counted(len(self.rows), "table")
        kept = f"; {len(self.unchanged)} more had not changed" if self.unchanged else ""
        return [
            f"Published {rows} in {tables} to {self.target}{kept}.",
            *(f"{table} is no longer in main, and was dropped." for table in self.dropped),
            *(f"{table} can no longer be published, and was emptied." for table in self.emptied),
            *remarks(self.left_out, self.behind),
        ]


def check_target(variable: str, schema: str) -> Remote:
    if not 0 < len(schema.encode()) <= NAME_BYTES:
        raise UsageError(f"A schema's name has 1 to {NAME_BYTES} bytes.")
    remote = Remote.named_by(variable)
    if remote.scheme != "postgres":
        raise UsageError(f"The target must be PostgreSQL, and {variable} names {remote.scheme}.")
    postgres.require_driver()
    return remote


def publish(store: Store, variable: str, schema_name: str, asked: Sequence[str] = ()) -> Published:
    remote = check_target(variable, schema_name)
    with store.read() as db:
        chosen(db, asked)
    published = Published(f"the schema {schema_name} at {remote.place} (${variable})")
    failure = f"The publish to {published.target} failed: "
    with remote.explained(failure), postgres.transaction(remote) as session:
        schema = Schema(session, schema_name)
        Register(store, "targets").add(published.target)
        # The snapshot is taken under the schema's lock, so an older one never replaces a newer.
        with store.read() as db:
            _Publish(Tables(db), schema, published).run(asked)
    return published


class _Publish:
    def __init__(self, tables: Tables, schema: Schema, published: Published) -> None:
        self.tables, self.schema, self.published = tables, schema, published
        self.marks = {name: found.mark for name, found in schema.present.items() if found.mark}
        [(self.erasures,)] = run(tables.db, "operations/erasures")
        self.keys = dict(run(tables.db, "operations/own_keys")) | keys_of(tables.db)
        self.comments = defaultdict[str, dict[str | None, str | None]](dict)
        for table, column, comment in run(tables.db, "operations/comments"):
            self.comments[table][column] = comment

    def run(self, asked: Sequence[str]) -> None:
        # Whatever is asked for, no table may go on showing a user who has been forgotten.
        due = [n for n, mark in self.marks.items() if not asked or mark.erasures != self.erasures]
        names = list(dict.fromkeys([*chosen(self.tables.db, asked), *due]))
        gone = sorted(set(names) - set(chosen(self.tables.db)))
        changes = self._changes([name for name in names if name not in gone])
        altered = [n for n, new in changes.items() if self.marks.get(n, new).layout != new.layout]
        dropped = [name for name in gone if not self.schema.present[name].views]
        for name in [name for name in changes if name not in altered]:
            self._send(name, changes[name])
        for name in [*gone, *self.published.left_out]:
            if name in due and name not in dropped:
                self._empty(name, is_gone=name in gone)
        # Only these keep readers waiting, so they come last.
        if altered or dropped:
            self.schema.lock_out_readers([*altered, *dropped])
        for name in altered:
            self._send(name, changes[name])
        for name in dropped:
            self.schema.drop(name)
        self.published.dropped, self.published.behind = dropped, self.tables.behind()

    def _changes(self, names: list[str]) -> dict[str, Mark]:
        """The new mark of each table that has to be sent."""
        if taken := [name for name in names if name in self.schema.present.keys() - self.marks]:
            raise TasteError(
                f"Nothing was published: {self.published.target} has {', '.join(taken)}, which "
                "tastedb did not make. Name another --schema, or choose tables with --table."
            )
        changes = {}
        for name in names:
            try:
                old, new = self.marks.get(name), self._mark(name)
            except (duckdb.Error, ValueError) as error:
                if isinstance(error, duckdb.Error) and not is_unreadable(error):
                    raise
                self.published.left_out[name] = str(error).splitlines()[0]
                continue
            if old and old.digest == new.digest:
                self.published.unchanged.append(name)
                if old != new:
                    self.schema.record(new)
            else:
                changes[name] = new
        return changes

    def _mark(self, name: str) -> Mark:
        """A table is read only if its version has changed, which its rows may not have."""
        key, old = tuple(self.keys.get(name, ())), self.marks.get(name)
        description = key, sorted(self.comments[name].items(), key=str)
        version = digest(self.tables.version(name), description)
        if old and (old.version, old.erasures) == (version, self.erasures):
            return old
        rows = self.tables.rows(name)
        if any(len(word.encode()) > NAME_BYTES for word in (name, *rows.columns)):
            raise ValueError(f"a name in it is past PostgreSQL's limit of {NAME_BYTES} bytes")
        layout = layout_of(rows, key)
        contents = digest(self.tables.digest(name), description, layout)
        return Mark(self.schema.qualified(name), layout, version, contents, self.erasures)

    def _send(self, name: str, new: Mark) -> None:
        old = self.marks.get(name)
        if old:
            self.schema.empty(name)
            if old.layout != new.layout:
                self.schema.alter(name, old.layout, new.layout)
        else:
            self.schema.create(name, new.layout)
        self.published.rows[name] = self.schema.append(name, self.tables.rows(name))
        if not old or old.layout != new.layout:
            self.schema.add_key(name, new.layout)
        columns = [None, *new.layout.columns]
        self.schema.comment(name, {column: self.comments[name].get(column) for column in columns})
        self.schema.record(new)

    def _empty(self, name: str, *, is_gone: bool) -> None:
        """A table that cannot be read keeps its rows, unless someone has since been forgotten."""
        old = self.marks[name]
        if is_gone or old.erasures != self.erasures:
            self.schema.empty(name)
            self.schema.record(replace(old, version="", digest="", erasures=self.erasures))
            self.published.emptied.append(name)
