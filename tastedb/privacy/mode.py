"""What a release promises, and in which words it describes a user."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from tastedb.domain.errors import UsageError

GENERALIZATIONS = ("genre", "cluster")


@dataclass(frozen=True)
class Mode:
    k: int = 5
    known: int | None = None
    """None asks for identical sets."""
    generalize: str | None = None
    keep_items: bool = False
    """Whether items are released beside their genres or clusters."""
    clusters: int | None = None
    smooth: bool = False
    """Whether a group releases what most of it holds, so that some rows are untrue."""

    def __post_init__(self) -> None:
        require_whole("k", self.k, least=2)
        require_whole("known", self.known, least=1)
        require_whole("clusters", self.clusters, least=2, most=1000)
        if self.generalize not in (None, *GENERALIZATIONS):
            raise UsageError(f"--generalize takes genre or cluster, not {self.generalize!r}.")
        if self.smooth and self.known:
            raise UsageError("--smooth makes identical sets, so it does not go with --known.")
        if self.keep_items and not self.generalize:
            raise UsageError("--keep-items goes with --generalize.")
        if self.clusters and self.generalize != "cluster":
            raise UsageError("--clusters goes with --generalize cluster.")

    @property
    def has_items(self) -> bool:
        return self.keep_items or not self.generalize

    @property
    def entries(self) -> str:
        """What the released sets are made of."""
        kinds = ["items"] * self.has_items + [f"{self.generalize}s"] * bool(self.generalize)
        return " and ".join(kinds)

    @property
    def name(self) -> str:
        rule = "identical sets" if self.known is None else f"{self.known} known"
        rule = "smooth" if self.smooth else rule
        return f"{rule}: {self.entries}" if self.generalize else rule

    @property
    def guarantee(self) -> str:
        if self.known is None:
            most = ", more than half of whom hold each of them" if self.smooth else ""
            return f"Each set of {self.entries} is released by at least {self.k} users{most}."
        return (
            f"Any {self.known} or fewer {self.entries} of a released set "
            f"are in at least {self.k} released sets."
        )

    @property
    def options(self) -> list[str]:
        """Those of `anonymize` that ask for this mode."""
        words = []
        for name, value in asdict(self).items():
            if value:
                words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return words

    @property
    def limits(self) -> list[str]:
        """What the guarantee does not protect against."""
        more = f"Whoever knows over {self.known} of a user's {self.entries} may find their set."
        untrue = "A row may be untrue of its user. Say so to whoever receives the release."
        return (
            [more] * bool(self.known)
            + [untrue] * self.smooth
            + [
                "Whatever a whole group shares is revealed of anyone who is known to be in it.",
                "Two releases of overlapping data can be combined to undo both.",
                "It is not differential privacy, and no finding that the data is anonymous in law.",
            ]
        )


def usual_modes(ks: Sequence[int]) -> list[Mode]:
    """Every mode that is worth comparing, at each k."""
    kinds = [
        Mode(),
        Mode(smooth=True),
        Mode(known=3),
        Mode(known=2),
        Mode(generalize="genre"),
        Mode(generalize="cluster"),
        Mode(generalize="cluster", keep_items=True),
    ]
    return [replace(kind, k=k) for kind in kinds for k in ks]


def require_whole(option: str, value: int | None, least: int, most: int = 10**9) -> None:
    if value is not None and not (isinstance(value, int) and least <= value <= most):
        raise UsageError(f"--{option} takes a whole number from {least} to {most:,}, not {value}.")


def require_share(option: str, value: float | None) -> None:
    if value is not None and not 0 <= value <= 1:
        raise UsageError(f"--{option} takes a share from 0 to 1, such as 0.05 or 5%, not {value}.")
