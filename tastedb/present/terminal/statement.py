"""What a release cost, and how releases compare."""

from collections.abc import Iterator

from rich.console import RenderableType

from tastedb.domain.words import counted
from tastedb.present import privacy_wording as wording
from tastedb.present.numbers import UNKNOWN, Figure, decimal, whole
from tastedb.present.privacy_wording import percent
from tastedb.present.terminal.widgets import heading, plain, table
from tastedb.warehouse.records import Record


def render_release(made: Record) -> Iterator[RenderableType]:
    yield plain(
        f"Wrote {made['out']}: {counted(made['rows'], 'row')} from {made['scope']}.", "bold"
    )
    if made["legend"]:
        yield plain(f"Wrote {made['legend']}: the items of each {made['generalize']}.")
    if made["key"]:
        yield plain(f"Wrote {made['key']}: the key to the pseudonyms. Never share it.")
    for path in made["escaped"]:
        yield plain(f"In {path}, text that a spreadsheet would run has an apostrophe before it.")
    if made["untrue_rows"]:
        yield plain(f"Verified: {made['guarantee']}")
        untrue = f"{percent(made['untrue_share'])} of the rows ({made['untrue_rows']:,})"
        yield plain(f"{untrue} are untrue: their user does not hold the item.", "bold")
    else:
        yield plain(f"Verified: {made['guarantee']} Every row is true of its user.")
    if warning := wording.warning(made):
        yield plain(warning, "bold red")
    yield from _cost(made)
    yield from _recall(made)
    if made["study"]:
        yield heading("What it does to the study's results")
        yield table(["", "original", "release"], map(_study_row, made["study"]))
    yield heading("What risk remains")
    yield table(*wording.attacks(made["attacks"]))
    yield plain(wording.ATTACKS, "dim")
    if not made["known"]:
        group = percent(made["attacks"]["linkage"][-1]["right_group"])
        yield plain(f"- Whoever knows all of a user's likes finds their group {group} of the time.")
    yield from (plain(f"- {limit}") for limit in made["limits"])


def _cost(made: Record) -> Iterator[RenderableType]:
    yield heading("What it cost")
    kinds = {kind: (kind, f"{kind}_kept") for kind in ("users", "likes", "items")}
    if made["generalize"]:
        kinds[f"likes, or their {made['generalize']}"] = "likes", "likes_covered"
    yield table(
        ["", "before", "kept", "share"],
        [
            (name, whole(made[before]), whole(made[kept]), percent(made[kept] / made[before]))
            for name, (before, kept) in kinds.items()
        ],
    )
    yield plain(
        f"Shift to the mainstream: the most popular items had {percent(made['mainstream_before'])} "
        f"of the likes, and have {percent(made['mainstream_after'])} of those that remain."
    )


def _recall(made: Record) -> Iterator[RenderableType]:
    if made["relative_recall"] is None:
        yield plain("Relative recall@20 is not measured: there is too little data for a test.")
        return
    tested = made["recall_users"]
    sample = f", on a sample of {tested:,} users" if tested < made["users"] else ""
    legend = " and its --legend" if made["generalize"] else ""
    yield heading(f"Relative recall@20{sample}")
    rows = {"everyone": made} | {f"{row['third']} third": row for row in made["recall_by_third"]}
    yield table(
        ["", "release", "95% margin", "popularity alone"],
        [
            (name, percent(row["relative_recall"]), _margin(row), percent(row["popularity_recall"]))
            for name, row in rows.items()
        ],
    )
    yield plain(
        f"That is what a recommender trained on such a release{legend} finds for other users, "
        "against one trained on the original.",
        "dim",
    )
    yield plain(wording.popularity(made) + wording.genres_alone([made]))


def _margin(row: Record) -> Figure:
    margin = row["recall_margin"]
    return UNKNOWN if margin is None else Figure(f"± {100 * margin:.1f}")


def _study_row(row: Record) -> tuple[str, Figure, Figure]:
    def spell(value: float | None) -> Figure:
        if row["is_share"]:
            return percent(value)
        return whole(value) if row["result"] in ("users", "items") else decimal(value, 1)

    return row["result"], spell(row["original"]), spell(row["release"])


def render_comparison(compared: Record) -> Iterator[RenderableType]:
    releases = compared["releases"]
    yield plain(f"Risk against utility: {wording.compared_users(compared)}", "bold")
    yield heading("What each release keeps")
    yield table(*wording.kept(releases))
    yield plain(wording.KEPT, "dim")
    yield plain(wording.popularity(releases[0]) + wording.genres_alone(releases))
    yield heading("What attacks find, with 95% intervals")
    yield table(*wording.attacked(releases))
    yield plain(wording.ATTACKS, "dim")
    chart = compared["out"]
    yield plain(f"The chart is in {chart}." if chart else "--out FILE.html draws the chart.")
