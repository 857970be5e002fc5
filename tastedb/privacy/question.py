"""What an audit is asked: what someone knows of a user, and how much risk is too much."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.privacy.mode import require_share, require_whole

BASES = ("worst", "random")
KNOWNS = (1, 2, 3, 4, 5)
"""The numbers of known items that the audit's tables hold."""
EXTRAPOLATED = (2, 3, 4)


def stored_attributes(db: DuckDBPyConnection) -> list[str]:
    names = db.sql("SELECT DISTINCT attribute FROM tastedb_core.user_attributes ORDER BY 1")
    return [name for (name,) in names.fetchall()]


@dataclass(frozen=True)
class Question:
    known: int | None = None
    """None stands for all of a user's items."""
    basis: str = "worst"
    max_risk: float | None = None
    population: int | None = None
    attributes: Sequence[str] | None = None
    """None stands for every stored one."""

    def __post_init__(self) -> None:
        require_whole("known", self.known, least=1)
        require_whole("population", self.population, least=2, most=10**10)
        require_share("max-risk", self.max_risk)
        if self.basis not in BASES:
            raise UsageError(f"--basis takes worst or random, not {self.basis!r}.")
        if self.basis == "random" and self.known is None:
            raise UsageError("--basis random needs --known, the number of items drawn.")

    def known_attributes(self, stored: Sequence[str]) -> list[str]:
        if self.attributes is None:
            return list(stored)
        spelled = {name.casefold(): name for name in stored}
        for name in self.attributes:
            if name.casefold() not in spelled:
                choice = f"Choose from: {', '.join(stored)}." if stored else "None is stored."
                raise UsageError(f"There is no attribute {name!r}. {choice}")
        return sorted({spelled[name.casefold()] for name in self.attributes})
