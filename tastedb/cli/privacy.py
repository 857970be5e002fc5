"""`audit` and `anonymize`."""

import sys
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from tastedb.cli.common import format_option, pass_warehouse, progress_bar, say, say_csv, say_json
from tastedb.cli.loading import parse_map
from tastedb.domain.errors import UsageError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from tastedb.api import Warehouse
    from tastedb.warehouse.records import Record

OVER_LIMIT = 3
READING = ("encoding", "separator", "sheet", "header")
NOT_FOR_FILES = ("scopes", "basis", "population", "attributes", "no_attributes", "out")


def share(text: str) -> float:
    try:
        return float(Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
    except ArithmeticError:
        raise ValueError(f"{text!r} is not a share such as 0.05 or 5%.") from None


@click.command()
@click.option("--scope", "scopes", multiple=True, metavar="NAME", help="[default: all with data]")
@click.option(
    "--known", type=int, metavar="M", help="Items of a user that someone knows.  [default: all]"
)
@click.option(
    "--basis",
    type=click.Choice(["worst", "random"]),
    default="worst",
    help="Whether the known items are the most telling, or drawn at random.  [default: worst]",
)
@click.option(
    "--max-risk",
    type=share,
    metavar="SHARE",
    help="Exit with status 3 if more of a scope's users are exposed, such as 0.05 or 5%.",
)
@click.option("--population", type=int, metavar="N", help="Extrapolate to so many users.")
@click.option(
    "--attribute",
    "attributes",
    multiple=True,
    metavar="NAME",
    help="An attribute of a user that someone knows.  [default: every stored one]",
)
@click.option("--no-attributes", is_flag=True, help="Assume that no attribute is known.")
@click.option("--out", metavar="FILE", help="Also write the audit as an .html document to print.")
@click.option(
    "--release",
    metavar="FILE",
    help="Check a file of users and items instead. Exit with status 3 if the guarantee fails.",
)
@click.option("--k", default=5, help="With --release: the crowd to require.  [default: 5]")
@click.option(
    "--ignore", multiple=True, metavar="COLUMN", help="With --release: a column not to count."
)
@click.option("--map", "pairs", multiple=True, metavar="FIELD=COLUMN", help="As for `load`.")
@click.option("--encoding", metavar="NAME", help="As for `load`.")
@click.option("--separator", metavar="CHARACTER", help="As for `load`.")
@click.option("--sheet", metavar="NAME", help="As for `load`.")
@click.option("--header/--no-header", default=None, help="As for `load`.")
@format_option("csv", "json")
@pass_warehouse
def audit(
    warehouse: Warehouse, release: str | None, max_risk: float | None, output: str, **options: Any
) -> None:
    """Measure how identifiable the users are, or check a release."""
    from tastedb.present.terminal.audit import render_audit, render_inspection

    if release is None:
        _refuse(options, ("k", "pairs", "ignore", *READING), "goes with --release")
        if options.pop("no_attributes"):
            _refuse(options, ["attributes"], "does not go with --no-attributes")
            options["attributes"] = ()
        else:
            options["attributes"] = options["attributes"] or None
        with progress_bar() as progress:
            found = warehouse.audit(max_risk=max_risk, progress=progress, **options)
    else:
        _refuse(options, NOT_FOR_FILES, "does not go with --release")
        mapping = parse_map(options.pop("pairs"))
        found = warehouse.audit_release(release, max_risk=max_risk or 0, map=mapping, **options)
    _print(found, output, render_audit if release is None else render_inspection)
    if found["is_over_limit"]:
        sys.exit(OVER_LIMIT)


@click.command()
@click.option(
    "--out", metavar="FILE", help="A .csv or .parquet file; with --compare, an .html page."
)
@click.option(
    "--scope", metavar="NAME", help="[default: the first with data, likes before streams]"
)
@click.option(
    "--k",
    "ks",
    type=int,
    multiple=True,
    metavar="K",
    help="Users among whom each one hides.  [default: 5; with --compare, 2, 5 and 10]",
)
@click.option(
    "--known",
    type=int,
    metavar="M",
    help="Guard only against someone who knows up to M items. Keeps more, and protects less.",
)
@click.option(
    "--smooth",
    is_flag=True,
    help="Release what most of a group holds. Keeps more, but some rows are untrue.",
)
@click.option(
    "--generalize", type=click.Choice(["genre", "cluster"]), help="Release these in place of items."
)
@click.option("--keep-items", is_flag=True, help="Release items beside their genres or clusters.")
@click.option("--clusters", type=int, metavar="N", help="[default: by the number of items]")
@click.option("--legend", metavar="FILE", help="Also write the items of each genre or cluster.")
@click.option("--key", metavar="FILE", help="Also write the private user_id, pseudonym pairs.")
@click.option("--study", is_flag=True, help="Also show what the release does to the fingerprints.")
@click.option("--compare", is_flag=True, help="Release nothing; weigh risk against utility.")
@format_option("csv", "json")
@pass_warehouse
def anonymize(
    warehouse: Warehouse,
    out: str | None,
    ks: tuple[int, ...],
    compare: bool,
    output: str,
    **options: Any,
) -> None:
    """Write a verified k-anonymous release, and say what it cost."""
    from tastedb.present.terminal.statement import render_comparison, render_release

    with progress_bar() as progress:
        if compare:
            _refuse(options, ("key", "legend", "study"), "does not go with --compare")
            options |= {"ks": ks} if ks else {}
            made = warehouse.compare_releases(out, progress=progress, **options)
        elif out is None:
            raise UsageError("Give --out FILE for the release, or --compare.")
        elif len(ks) > 1:
            raise UsageError("A release has one --k. Several go with --compare.")
        else:
            options |= {"k": ks[0]} if ks else {}
            made = warehouse.anonymize(out, progress=progress, **options)
    _print(made, output, render_comparison if compare else render_release)


def _refuse(options: dict[str, Any], names: Iterable[str], because: str) -> None:
    """Take these out of `options`. An option that was typed must never be silently ignored."""
    context = click.get_current_context()
    flags = {parameter.name: parameter.opts[0] for parameter in context.command.params}
    for name in names:
        del options[name]
        if context.get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise UsageError(f"{flags[name]} {because}.")


def _print(
    found: Record, output: str, render: Callable[[Record], Iterable[RenderableType]]
) -> None:
    if output == "table":
        say(*render(found))
    else:
        {"csv": say_csv, "json": say_json}[output](found)


COMMANDS = [audit, anonymize]
