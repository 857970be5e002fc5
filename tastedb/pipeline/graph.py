"""The one graph of steps, and the part of it that a request needs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module

from tastedb.pipeline.code import PACKAGE
from tastedb.pipeline.model_file import read_model
from tastedb.pipeline.step import Model, Step

ALWAYS = "facts"
BY_DEFAULT = ("unique", "representative", "profiles")
ON_REQUEST = ("studies", "audit")
FAMILIES = (ALWAYS, "scopes", *BY_DEFAULT, *ON_REQUEST)


class Graph:
    def __init__(self, steps: Iterable[Step]) -> None:
        steps = sorted(steps, key=lambda step: (FAMILIES.index(step.family), step.name))
        self.writer_of = {table: step for step in steps for table in step.outputs}
        if len({step.name for step in steps}) < len(steps):
            raise ValueError("Two steps have the same name")
        if len(self.writer_of) < sum(len(step.writes) for step in steps):
            raise ValueError("Two steps write the same table")
        TopologicalSorter({s.name: [p.name for p in self.parents(s)] for s in steps}).prepare()
        self.steps = self.with_ancestors(steps)

    def parents(self, step: Step) -> list[Step]:
        return [self.writer_of[table] for table in step.inputs if table in self.writer_of]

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
        """What to run for these families. The views in `main` need no running."""
        wanted = [step for step in self.steps if step.family in (ALWAYS, *families)]
        return [
            s for s in self.with_ancestors(wanted) if not (isinstance(s, Model) and s.is_public)
        ]

    @property
    def public_models(self) -> list[Model]:
        return [step for step in self.steps if isinstance(step, Model) and step.is_public]


@cache
def graph() -> Graph:
    """Every model under sql/, and the STEPS of every tastedb/FAMILY/steps.py."""
    steps: list[Step] = [
        read_model(path)
        for path in [*PACKAGE.glob("sql/core/*/*.sql"), *PACKAGE.glob("sql/main/*/*.sql")]
    ]
    for path in PACKAGE.glob("*/steps.py"):
        declared = import_module(f"tastedb.{path.parent.name}.steps").STEPS
        steps += [replace(step, family=step.family or path.parent.name) for step in declared]
    return Graph(steps)
