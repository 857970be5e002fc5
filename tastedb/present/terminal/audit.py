"""An audit's findings, for a terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from tastedb.domain.words import counted, listing
from tastedb.present import numbers
from tastedb.present import privacy_wording as wording
from tastedb.present.numbers import whole
from tastedb.present.privacy_wording import percent
from tastedb.present.terminal.widgets import heading, plain, table
from tastedb.warehouse.records import Record, credited, grouped

ROWS_SHOWN = 10


def render_audit(audit: Record) -> Iterator[RenderableType]:
    """The first scope in full, and any others a line each."""
    first = audit["scopes"][0]
    yield from _exposure(first, audit)
    yield from _papers_measure(first)
    for scope in audit["scopes"]:
        yield from _hiding_accounts(scope)
    if len(audit["scopes"]) > 1:
        yield heading("Every scope: exposed at random / at worst. --scope shows one in full.")
        columns = ["scope", "users", "1 known", "3 known", "5 known", "all known", "data hash"]
        yield table(columns, map(_scope_row, audit["scopes"]))
    yield heading("Linkage: a matcher looks for each profile's owner in other data")
    yield (
        table(*wording.linkage(audit["linkage"]))
        if audit["linkage"]
        else plain("Not tested: it takes users with likes and listens, or two months of listens.")
    )
    for scope in audit["scopes"] if audit["population"] else ():
        yield from _extrapolation(scope, audit["population"])
    settings = (f"{key} {'auto' if v is None else v}" for key, v in audit["settings"].items())
    yield heading("To repeat it")
    yield plain(f"tastedb {audit['version']}, {', '.join(settings)}")
    yield plain(f"Data hash of {first['scope']}: {first['data_hash']}")
    if audit["out"]:
        yield plain(f"The document is in {audit['out']}.")
    yield plain(f"\n{_risk(audit)}", "bold red" if audit["is_over_limit"] else "bold")
    yield plain(audit["disclaimer"], "dim")


def _exposure(scope: Record, audit: Record) -> Iterator[RenderableType]:
    size = f"{counted(scope['users'], 'user')}, {counted(scope['items'], 'item')}"
    yield plain(f"{scope['scope']}: {size}", "bold")
    means = wording.knowledge(None, "", audit["attributes"])
    yield plain(f"{percent(scope['exposure'][-1]['worst_share'])} are exposed by {means}.")
    yield plain(f"{wording.BEST_GUESS}\n{wording.attributes_known(audit)}", "dim")
    yield heading("Exposed by known items, drawn at random or the most telling")
    yield table(*wording.exposure(scope))
    if unproven := max(row["unproven"] for row in scope["exposure"]):
        yield plain(f"For {counted(unproven, 'user')} the search gave up. They count as exposed.")
    yield heading("By collection size: at random / at worst")
    bands = grouped(map(dict, scope["exposure_by_size"]), "band")
    yield table(
        ["items", "users", *(f"{row['known']} known" for row in scope["singled_out"])],
        [(band, whole(rows[0]["users"]), *map(_both, rows)) for band, rows in bands.items()],
    )


def _papers_measure(scope: Record) -> Iterator[RenderableType]:
    yield heading("Singled out by the paper's measure: no other account holds the known items")
    yield plain("It ignores attributes, and one large account can hide everyone from it.", "dim")
    yield table(
        ["", *(f"{row['known']} known" for row in scope["singled_out"]), "all (identifiable)"],
        [
            (
                name,
                *(percent(row[share]) for row in scope["singled_out"]),
                percent(scope["identifiable_share"]),
            )
            for name, share in {"at random": "random_share", "at worst": "worst_share"}.items()
        ],
    )
    yield heading("Crowds: how many hold all of a user's items")
    yield table(
        ["crowd", "users", "share"],
        [(row["band"], whole(row["users"]), percent(row["share"])) for row in scope["crowds"]],
    )
    if items := scope["telling_items"][:ROWS_SHOWN]:
        yield heading("Items that help to single out most users")
        yield table(
            ["item", "singled out", "fans"],
            [(credited(row), whole(row["singled_out"]), whole(row["fans"])) for row in items],
        )


def _hiding_accounts(scope: Record) -> Iterator[RenderableType]:
    if accounts := scope["hiding_accounts"][: ROWS_SHOWN // 2]:
        yield heading(f"Accounts in {scope['scope']} that hold all the items of many other users")
        yield table(
            ["user_id", "items", "users hidden"],
            [(row["user_id"], whole(row["items"]), whole(row["users_hidden"])) for row in accounts],
        )
        yield plain("They lower the paper's figures, but not the exposure.", "dim")


def _both(row: Record) -> str:
    return f"{numbers.percent(row['random_share'])} / {numbers.percent(row['worst_share'])}"


def _scope_row(scope: Record) -> list[object]:
    risks, whole_set = map(_both, scope["exposure"][:5:2]), scope["exposure"][-1]["worst_share"]
    hashed = scope["data_hash"][:8]
    return [scope["scope"], whole(scope["users"]), *risks, percent(whole_set), hashed]


def _extrapolation(scope: Record, population: int) -> Iterator[RenderableType]:
    yield heading(f"{scope['scope']} among {population:,} users: an estimate, not measured")
    if not scope["exposure_extrapolation"]:
        is_larger = scope["users"] >= population
        yield plain(f"It has {'so many users already' if is_larger else 'too few users to tell'}.")
        return
    yield table(*wording.extrapolation(scope))
    if found := scope["extrapolation"]:
        share = percent(found["extrapolated_share"])
        yield plain(f"By the paper's measure, about {share} would be identifiable.")
    if population > 10 * scope["users"]:
        yield plain("A step of over tenfold is less sure.")


def _risk(audit: Record) -> str:
    scope = wording.riskiest(audit)
    means = wording.knowledge(audit["known"], audit["basis"], audit["attributes"])
    users = f"{scope['at_risk']:,} of {counted(scope['users'], 'user')} in {scope['scope']}"
    return f"Risk: {percent(audit['risk'])}, {users}, exposed by {means}.{wording.limit(audit)}"


def render_inspection(found: Record) -> Iterator[RenderableType]:
    size = f"{counted(found['users'], 'user')}, {counted(found['items'], 'item')}"
    yield plain(f"{found['release']}: {size}, {counted(found['pairs'], 'pair')}", "bold")
    yield plain(f"Checked: {found['guarantee']}")
    roles = {"user": "The user", "item": "The item", "attribute": "Attributes of the user"}
    for role, name in (roles | {"ignored": "Ignored"}).items():
        yield plain(f"  {name}: {', '.join(found[f'{role}_columns']) or 'none'}")
    ignored = listing(found["ignored_columns"])
    if found["holds"]:
        but = f", in a copy of the file without {ignored}" if ignored else ""
        yield plain(f"It holds for every user{but}.", "bold")
    else:
        users = f"{counted(found['exposed_users'], 'user')} ({percent(found['risk'])})"
        limit = wording.limit(found) if found["max_risk"] else ""
        yield plain(
            f"It fails for {users}, such as {', '.join(found['examples'])}.{limit}", "bold red"
        )
        if not found["known"]:
            yield plain("For a release that was made with --known, give the same --known here.")
    if repeated := found["repeated_rows"]:
        how = "once" if ignored else "as part of the item"
        yield plain(
            f"{counted(repeated, 'repeated row')} counted {how}; repeats can tell users apart."
        )
    yield plain("Real user ids and the order of the rows can single users out too.")
    yield plain(found["disclaimer"], "dim")
