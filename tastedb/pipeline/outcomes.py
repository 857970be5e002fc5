"""What a refresh did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from tastedb.domain.errors import TasteError


@dataclass
class Outcome:
    """A row of `runs`."""

    step: str
    scope: str
    started_at: datetime
    seconds: float = 0
    outcome: Literal["built", "skipped", "failed"] = "skipped"
    rows: int | None = None
    users: int | None = None
    note: str | None = None


@dataclass(frozen=True)
class Refreshed:
    outcomes: list[Outcome]
    """Empty if there was nothing to do."""
    taken: Sequence[str] = ()
    """The names in `main` that a user's own object has."""
    failures: Mapping[str, str] = field(default_factory=dict)
    """The cause for each of the user's own scopes and models that could not be built."""
    has_new_tables: bool = False
    """Whether any table or view was missing, or declared anew."""

    @property
    def built(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.outcome == "built"]

    def summary(self) -> list[str]:
        """What was done, and what the steps have to say, in sentences."""
        seconds = sum(outcome.seconds for outcome in self.outcomes)
        done = f"Built {len(self.built)} of {len(self.outcomes)} steps in {seconds:.1f} s."
        idle = "Restored the missing views." if self.has_new_tables else "Everything is up to date."
        scopes_of: dict[str, list[str]] = {}
        for outcome in self.built:
            if outcome.note:
                scopes_of.setdefault(outcome.note, []).append(outcome.scope)
        return [
            done if self.built or self.failures else idle,
            *(
                f"{', '.join(scopes)}: {note}" if any(scopes) else note
                for note, scopes in scopes_of.items()
            ),
            *(
                f"{name} is yours, so tastedb's table of that name is left out."
                for name in self.taken
            ),
        ]

    def raise_failures(self) -> None:
        if self.failures:
            causes = "".join(f"\n{name}: {cause}" for name, cause in self.failures.items())
            raise TasteError(
                f"{', '.join(self.failures)} could not be built, and stays behind. "
                f"Everything else is up to date.{causes}"
            )
