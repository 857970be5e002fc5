"""The one graph of steps, and the part of it that a request needs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module

from tastedb.domain.errors import TasteError
from tastedb.pipeline.code import PACKAGE
from tastedb.pipeline.ledger_tables import LEDGER
from tastedb.pipeline.models import built_in_models
from tastedb.pipeline.own_steps import OwnStep
from tastedb.pipeline.step import Model, Step

ALWAYS = "facts"
BY_DEFAULT = ("unique", "representative", "profiles")
ON_REQUEST = ("studies", "audit", "recommendations")
FAMILIES = (ALWAYS, "scopes", *BY_DEFAULT, *ON_REQUEST)


class CircleError(TasteError):
    """Each of `steps` reads the next, and the last is the first."""

    def __init__(self, steps: Sequence[Step]) -> None:
        super().__init__(f"That would make a circle: {' reads '.join(s.name for s in steps)}.")
        self.steps = steps


class Graph:
    def __init__(self, steps: Iterable[Step]) -> None:
        places = {family: place for place, family in enumerate(FAMILIES)}
        steps = sorted(steps, key=lambda step: (places.get(step.family, len(places)), step.name))
        self.writer_of = {table: step for step in steps for table in step.outputs}
        self._check(steps)
        self.steps = self.with_ancestors(steps)

    def _check(self, steps: list[Step]) -> None:
        named = {step.name: step for step in steps}
        for step in steps:
            if any(other is not step for other in [named[step.name], *self.writers(step.outputs)]):
                raise TasteError(
                    f"{step.origin}: Another step has the name or a table of {step.name}."
                )
            for table in step.inputs:
                is_source = table.startswith("tastedb_raw.") or isinstance(step, OwnStep)
                if table not in self.writer_of and not is_source:
                    raise TasteError(f"{step.origin}: There is no table {table}.")
        try:
            TopologicalSorter({s.name: [p.name for p in self.parents(s)] for s in steps}).prepare()
        except CycleError as error:
            raise CircleError([named[name] for name in reversed(error.args[1])]) from None

    def writers(self, tables: Iterable[str]) -> list[Step]:
        return [self.writer_of[table] for table in tables if table in self.writer_of]

    def parents(self, step: Step) -> list[Step]:
        return self.writers(step.inputs)

    def stored_inputs(self, step: Step) -> list[str]:
        """What a step reads, with each view in `main` replaced by what that reads."""
        tables = set()
        for table in step.inputs:
            writer = self.writer_of.get(table)
            tables.update(self.stored_inputs(writer) if writer and writer.is_public else [table])
        return sorted(tables)

    def with_ancestors(self, steps: Iterable[Step]) -> list[Step]:
        """The steps and all that they stand on, each after its parents."""
        ordered: dict[str, Step] = {}

        def visit(step: Step) -> None:
            if step.name not in ordered:
                for parent in self.parents(step):
                    visit(parent)
                ordered[step.name] = step

        for step in steps:
            visit(step)
        return list(ordered.values())

    def plan(self, families: Sequence[str]) -> list[Step]:
        """What to run for these families."""
        wanted = [step for step in self.steps if step.family in (ALWAYS, *families)]
        return [s for s in self.with_ancestors(wanted) if not s.is_public and s is not LEDGER]

    @property
    def own_steps(self) -> list[OwnStep]:
        return [step for step in self.steps if isinstance(step, OwnStep)]

    @property
    def public_models(self) -> list[Model]:
        return [step for step in self.steps if isinstance(step, Model) and step.is_public]


@cache
def graph() -> Graph:
    """Every model under sql/, and the STEPS of every tastedb/FAMILY/steps.py."""
    steps = [LEDGER, *built_in_models()]
    for path in PACKAGE.glob("*/steps.py"):
        steps += [
            replace(step, family=step.family or path.parent.name, origin=str(path))
            for step in import_module(f"tastedb.{path.parent.name}.steps").STEPS
        ]
    return Graph(steps)
