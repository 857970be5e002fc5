"""An audit's findings, for a terminal."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from tastedb.domain.words import counted
from tastedb.present import numbers
from tastedb.present.numbers import whole
from tastedb.present.terminal.widgets import heading, plain, table
from tastedb.warehouse.records import Record, credited, grouped

percent = partial(numbers.percent, places=1)
ITEMS_SHOWN = 10


def render_audit(audit: Record) -> Iterator[RenderableType]:
    """The first scope in full, and any others a line each."""
    first = audit["scopes"][0]
    yield from _scope(first)
    if len(audit["scopes"]) > 1:
        yield heading("Every scope: singled out at random / at worst. --scope shows one in full.")
        columns = ["scope", "users", "identifiable", "1 known", "3 known", "5 known", "data hash"]
        yield table(columns, map(_scope_row, audit["scopes"]))
    yield from _linkage(audit["linkage"])
    if audit["population"]:
        yield heading(f"Extrapolation to {audit['population']:,} users: an estimate, not measured")
        yield from (plain(_extrapolation(scope, audit["population"])) for scope in audit["scopes"])
    settings = (f"{key} {'auto' if v is None else v}" for key, v in audit["settings"].items())
    yield heading("To repeat it")
    yield plain(f"tastedb {audit['version']}, {', '.join(settings)}")
    yield plain(f"Data hash of {first['scope']}: {first['data_hash']}")
    yield plain(f"\n{_risk(audit)}", "bold red" if audit["is_over_limit"] else "bold")
    yield plain(audit["disclaimer"], "dim")


def _scope(scope: Record) -> Iterator[RenderableType]:
    size = f"{counted(scope['users'], 'user')}, {counted(scope['items'], 'item')}"
    yield plain(f"{scope['scope']}: {size}", "bold")
    yield plain(
        f"{percent(scope['identifiable_share'])} are identifiable: "
        "nobody else holds all their items."
    )
    yield heading("Singled out by known items, drawn at random or the most telling")
    yield table(
        ["known", "at random", "at worst"],
        [
            (r["known"], percent(r["random_share"]), percent(r["worst_share"]))
            for r in scope["singled_out"]
        ],
    )
    if unproven := scope["unproven"]:
        yield plain(f"For {counted(unproven, 'user')}, fewer items than were found may be enough.")
    yield heading("By collection size: at random / at worst")
    yield table(
        ["items", "users", *(f"{row['known']} known" for row in scope["singled_out"])],
        [
            (band, whole(rows[0]["users"]), *map(_both, rows))
            for band, rows in grouped(map(dict, scope["by_size"]), "band").items()
        ],
    )
    yield heading("Crowds: how many hold all of a user's items")
    yield table(
        ["crowd", "users", "share"],
        [(row["band"], whole(row["users"]), percent(row["share"])) for row in scope["crowds"]],
    )
    if items := scope["telling_items"][:ITEMS_SHOWN]:
        yield heading("Items that help to single out most users")
        yield table(
            ["item", "singled out", "fans"],
            [(credited(row), whole(row["singled_out"]), whole(row["fans"])) for row in items],
        )


def _both(row: Record) -> str:
    return f"{numbers.percent(row['random_share'])} / {numbers.percent(row['worst_share'])}"


def _scope_row(scope: Record) -> list[object]:
    size, share = whole(scope["users"]), percent(scope["identifiable_share"])
    risks = map(_both, scope["singled_out"][::2])
    return [scope["scope"], size, share, *risks, scope["data_hash"][:8]]


def _linkage(tests: list[Record]) -> Iterator[RenderableType]:
    yield heading("Linkage: a matcher looks for each profile's owner in other data")
    if not tests:
        yield plain("Not tested: it takes users with likes and listens, or two months of listens.")
        return
    yield table(
        ["test", "level", "tried", "right", "95% interval", "wrong", "undecided", "chance"],
        [
            (
                test["test"],
                test["level"],
                whole(test["tried"]),
                percent(test["right_share"]),
                f"{percent(test['right_low'])} to {percent(test['right_high'])}"
                if test["tried"] < test["profiles"]
                else "all tried",
                percent(test["wrong_matches"] / test["tried"]),
                percent(test["undecided"] / test["tried"]),
                f"1 in {1 / test['chance']:,.0f}",
            )
            for test in tests
        ],
    )


def _extrapolation(scope: Record, population: int) -> str:
    if not (found := scope["extrapolation"]):
        why = "so many users already" if scope["users"] >= population else "too few users to tell"
        return f"{scope['scope']} has {why}."
    words = f"{scope['scope']}: about {percent(found['extrapolated_share'])} identifiable."
    if (error := found["error_from_a_tenth"]) is not None:
        words += f" From a tenth of these users, the method errs by {100 * error:+.1f} points."
    if population > 10 * scope["users"]:
        words += " A step of over tenfold is less sure."
    return words


def _risk(audit: Record) -> str:
    scope = max(audit["scopes"], key=lambda scope: scope["risk"])
    kind = {"worst": "well-chosen", "random": "random"}[audit["basis"]]
    means = counted(audit["known"], f"{kind} item") if audit["known"] else "all their items"
    users = f"{scope['at_risk']:,} of {counted(scope['users'], 'user')} in {scope['scope']}"
    return f"Risk: {percent(audit['risk'])}, {users}, singled out by {means}.{_limit(audit)}"


def _limit(audit: Record) -> str:
    if audit["max_risk"] is None:
        return ""
    side = "over" if audit["is_over_limit"] else "within"
    return f" That is {side} the limit of {100 * audit['max_risk']:g}%."


def render_inspection(found: Record) -> Iterator[RenderableType]:
    size = f"{counted(found['users'], 'user')}, {counted(found['items'], 'item')}"
    yield plain(f"{found['release']}: {size}, {counted(found['pairs'], 'pair')}", "bold")
    yield plain(f"Checked: {found['guarantee']}")
    if found["holds"]:
        yield plain("It holds for every user.", "bold")
    else:
        users = f"{counted(found['exposed_users'], 'user')} ({percent(found['risk'])})"
        limit = _limit(found) if found["max_risk"] else ""
        yield plain(
            f"It fails for {users}, such as {', '.join(found['examples'])}.{limit}", "bold red"
        )
        if not found["known"]:
            yield plain("For a release that was made with --known, give the same --known here.")
    if repeated := found["repeated_rows"]:
        yield plain(
            f"{counted(repeated, 'repeated row')} counted once; repeats can tell users apart."
        )
    yield plain(
        f"Only the columns {', '.join(found['columns'])} were checked. Any other, such as a time "
        "or a count, can single users out, and so can real user ids or the order of the rows."
    )
    yield plain(found["disclaimer"], "dim")
