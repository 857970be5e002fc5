"""What a warehouse's results were built from, and so what is out of date."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from duckdb import DuckDBPyConnection

from tastedb.domain import settings
from tastedb.pipeline.cache import digest
from tastedb.pipeline.checks import WHOLE, digests_of
from tastedb.pipeline.graph import ALWAYS, BY_DEFAULT, ON_REQUEST, Graph
from tastedb.pipeline.ledger_tables import LEDGER
from tastedb.pipeline.step import HOLDINGS, Step
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import quoted, rows
from tastedb.warehouse.scopes import scopes_of

# These change without a new version of the facts.
NO_FACTS = ("tastedb_raw.definitions", "tastedb_raw.history", "tastedb_raw.settings")


@dataclass
class Build:
    family: str
    input_hash: str
    lineage_hash: str
    facts_version: int
    note: str | None


class Ledger:
    def __init__(self, db: DuckDBPyConnection, graph: Graph) -> None:
        self.graph = graph
        self.settings, self.known_scopes = settings.read(db), scopes_of(db)
        [(self.facts_version,)] = db.sql("SELECT facts_version FROM tastedb_raw.meta").fetchall()
        builds = db.sql("FROM tastedb_core.ledger_builds").fetchall()
        self.builds = {(step, scope): Build(*rest) for step, scope, *rest in builds}
        self.digests: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for table, scope, contents in db.sql("FROM tastedb_core.ledger_digests").fetchall():
            self.digests[table][scope] = contents
        self._lineage_hashes: dict[str, str] = {}
        listed = db.sql("SELECT family FROM tastedb_core.ledger_families").fetchall()
        self.requested_families = {family for (family,) in listed}.intersection(ON_REQUEST)
        """Those that are built only on request, and have been asked for."""
        self._measured: set[str] = set()

    def measure_sources(self, db: DuckDBPyConnection, step: Step, with_facts: bool = True) -> None:
        """Digest the tables that `step` reads and no step builds, each once."""
        for table in set(self.graph.stored_inputs(step)) - self._measured:
            is_fact = table.startswith("tastedb_raw.") and table not in NO_FACTS
            if self.graph.writer_of.get(table, LEDGER) is LEDGER and (with_facts or not is_fact):
                self._measured.add(table)
                name = table if table.startswith("tastedb_") else quoted(table)
                self.digests[table] = digests_of(db, name)

    def save(self, db: DuckDBPyConnection) -> None:
        builds = [(*part, *astuple(build)) for part, build in self.builds.items()]
        digests = [
            (table, *part) for table, parts in self.digests.items() for part in parts.items()
        ]
        for table, records in {"ledger_builds": builds, "ledger_digests": digests}.items():
            db.execute(f"DELETE FROM tastedb_core.{table}")
            if records:
                db.execute(f"INSERT INTO tastedb_core.{table} {rows(records)}")
        self._save_freshness(db)

    def _save_freshness(self, db: DuckDBPyConnection) -> None:
        own = [step.family for step in self.graph.own_steps]
        families = [ALWAYS, *BY_DEFAULT, *sorted(self.requested_families), *own]
        current = [family for family in families if self._is_fresh(family)]
        scripts.run(db, "pipeline/save_freshness", families=families, current=current)

    def _is_fresh(self, family: str) -> bool:
        steps = self.graph.plan([family])
        if family not in ON_REQUEST:
            return self.is_current(steps, [])
        # It is judged on the scopes that it was built for, and what it reads on those it has.
        asked = self._built_scopes(family)
        return all(
            self.is_current([step], sorted(scopes))
            for step in steps
            if (scopes := asked & self._built_scopes(step.family))
            or step.per != "scope"
            or not asked
        )

    def _built_scopes(self, family: str) -> set[str]:
        return {scope for (_, scope), b in self.builds.items() if scope and b.family == family}

    @property
    def scopes(self) -> list[str]:
        """The scopes that have data."""
        return [scope for scope in self.known_scopes if scope in self.digests[HOLDINGS]]

    def emptied_scopes(self, step: Step) -> list[str]:
        """The scopes that have results from `step`, but no longer any data."""
        built = {scope for name, scope in self.builds if name == step.name}
        return sorted(built - {WHOLE, *self.scopes})

    def partitions(self, step: Step, asked: Sequence[str]) -> list[str]:
        """The partitions to build. A scope that was once asked for is kept up to date."""
        if step.per != "scope":
            return [WHOLE]
        wanted = asked or self._built_scopes(step.family).union(
            name
            for name, scope in self.known_scopes.items()
            if scope.is_embedded_by_default or step.family != "representative"
        )
        return [scope for scope in self.scopes if scope in wanted]

    def lineage_hash(self, step: Step) -> str:
        """A digest of the code and settings of a step and of all those upstream."""
        if step.name not in self._lineage_hashes:
            upstream = [self.lineage_hash(parent) for parent in self.graph.parents(step)]
            self._lineage_hashes[step.name] = digest(self._method(step), upstream)
        return self._lineage_hashes[step.name]

    def input_hash(self, step: Step, scope: str) -> str:
        """A digest of a step's code, its settings and the contents of its inputs."""
        inputs = [
            (table, part if scope == WHOLE else part == WHOLE, contents)
            for table in self.graph.stored_inputs(step)
            for part, contents in sorted(self.digests[table].items())
            if WHOLE in (part, scope) or part == scope
        ]
        views = [self.lineage_hash(view) for view in self.graph.parents(step) if view.is_public]
        return digest(self._method(step), views, inputs)

    def _method(self, step: Step) -> tuple[object, ...]:
        return step.code, [self.settings[key] for key in step.settings]

    def is_unchanged(self, step: Step, scope: str) -> bool:
        build = self.builds.get((step.name, scope))
        return build is not None and build.input_hash == self.input_hash(step, scope)

    def twin_of(self, step: Step, scope: str) -> str | None:
        """Another scope for which `step` was built from the very same rows."""
        wanted = self.input_hash(step, scope)
        built = ((s, self.builds.get((step.name, s))) for s in self.scopes if s != scope)
        return next((s for s, build in built if build and build.input_hash == wanted), None)

    def is_current(self, steps: Sequence[Step], asked: Sequence[str]) -> bool:
        """Whether there is nothing to do, judged without reading any facts."""
        return not any(map(self.emptied_scopes, steps)) and all(
            self.is_unchanged(step, scope)
            and self.builds[step.name, scope].facts_version == self.facts_version
            for step in steps
            for scope in self.partitions(step, asked)
        )
