"""The checker, run on anyone's table of users and items. Every column counts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.privacy.audit import DISCLAIMER
from tastedb.privacy.checker import check
from tastedb.privacy.mode import Mode
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record
from tastedb.warehouse.scripts import Sql


@dataclass
class Inspection:
    """Gathers the rows of one file or several, and then checks them together."""

    db: DuckDBPyConnection
    ignore: Sequence[str]
    user_columns: list[str] = field(default_factory=list)
    item_columns: set[str] = field(default_factory=set)
    """Those that name an item, even if each user has only one."""
    stored: dict[str, str] = field(default_factory=dict)
    """Each counted column's name in the table `given`. It is null for a file without the column."""
    ignored: list[str] = field(default_factory=list)
    beside_items: set[str] = field(default_factory=set)
    """The columns of files that have an item column."""
    without_items: set[str] = field(default_factory=set)
    """The columns of the other files, which describe users."""

    def __post_init__(self) -> None:
        columns = "user_id VARCHAR, is_of_items BOOLEAN, faulty_row_number BIGINT"
        self.db.execute(f"CREATE TEMP TABLE given ({columns})")

    def take(
        self,
        source: str,
        relation: str,
        cells: Mapping[str, str],
        user: str,
        items: Collection[str],
    ) -> None:
        """`cells` gives the column of `relation` for each of the source's, such as `user`."""
        ignored = [name for name in cells if _fold(name) in map(_fold, self.ignore)]
        if user in ignored:
            raise UsageError(f"--ignore cannot take {user!r}, which tells the users apart.")
        counted = {name: cell for name, cell in cells.items() if name not in (user, *ignored)}
        if not counted:
            raise UsageError(f"{source} has no column to check but {user!r}.")
        for name in counted:
            if name not in self.stored:
                self.stored[name] = f"column_{len(self.stored)}"
                self.db.execute(f"ALTER TABLE given ADD {self.stored[name]} VARCHAR")
        self.user_columns.append(user)
        self.item_columns.update(items)
        (self.beside_items if items else self.without_items).update(counted)
        self.ignored += ignored
        texts = {name: Sql(f"coalesce(trim({cell}), '')") for name, cell in counted.items()}
        for row, user_id in scripts.run(
            self.db,
            "privacy/take_rows",
            rows=Sql(relation),
            user=Sql(cells[user]),
            is_of_items=bool(items),
            columns=Sql(", ".join(f"{texts[name]} AS {self.stored[name]}" for name in texts)),
            item=self._listed([name for name in items if name in texts] or texts),
            cells=self._listed(texts),
        ):
            lack = "a user but no item" if user_id else "an item but no user"
            raise TasteError(f"{source}: data row {row} has {lack}; complete or remove it")

    def _listed(self, columns: Iterable[str]) -> Sql:
        return Sql(", ".join(self.stored[column] for column in columns))

    def findings(self, name: str, mode: Mode, max_risk: float) -> Record:
        if not scripts.scalar(self.db, "SELECT count(*) FROM given"):
            raise TasteError(f"{name} has no rows, so there is nothing to check.")
        for asked in self.ignore:
            if _fold(asked) not in map(_fold, self.ignored):
                columns = ", ".join([*self.stored, *self.ignored])
                raise UsageError(f"--ignore: {name} has no column {asked!r}. It has {columns}.")
        if len(self.user_columns) == 1 and self.without_items:  # a lone file must hold the items
            self.db.execute("UPDATE given SET is_of_items = true")
            self.beside_items, self.without_items = self.without_items, set()
        [varies] = scripts.run(self.db, "privacy/varying_columns")
        varying = {column for column, does in zip(self.stored, varies, strict=True) if does}
        items = [column for column in self.stored if column in varying | self.item_columns]
        items = items or [column for column in self.stored if column in self.beside_items]
        attributes = [
            name for name in self.stored if name not in items or name in self.without_items
        ]
        [(repeated_rows, distinct_items)] = scripts.run(
            self.db,
            "privacy/known_items",
            item=self._listed(items) or Sql("is_of_items"),  # a struct needs a field
            repeats_count=not self.ignored,
            constants=[Sql(self.stored[column]) for column in attributes if column not in items],
            attributes=[Sql(self.stored[column]) for column in attributes],
        )
        verdict = check(self.db, "known_items", mode.k, mode.known)
        risk = verdict.exposed_users / verdict.users
        users = list(dict.fromkeys(self.user_columns))
        return {
            "release": name,
            "columns": list(dict.fromkeys([*users, *self.stored])),
            "user_columns": users,
            "item_columns": items,
            "attribute_columns": attributes,
            "ignored_columns": list(dict.fromkeys(self.ignored)),
            "k": mode.k,
            "known": mode.known,
            "guarantee": mode.guarantee,
            "holds": not verdict.exposed_users,
            **asdict(verdict),
            "items": distinct_items,
            "repeated_rows": repeated_rows,
            "risk": risk,
            "max_risk": max_risk,
            "is_over_limit": risk > max_risk,
            "disclaimer": DISCLAIMER,
        }


def _fold(column: str) -> str:
    return column.strip().casefold()
