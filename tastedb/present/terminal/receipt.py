"""A load's receipt, as lines of text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tastedb.domain.words import counted

if TYPE_CHECKING:
    from tastedb.ingest.receipt import Receipt

NEXT = "`tastedb refresh` brings the tables up to date."


def account(receipt: Receipt, dry_run: bool) -> Iterator[str]:
    for batch, rows in receipt.files:
        yield f"{batch.source}: {counted(rows, 'row')} of {batch.kind} ({batch.format})"
        if batch.mapping and (dry_run or batch.format == "table"):
            yield "  " + ", ".join(f"{field}={column}" for field, column in batch.mapping.items())
    for file in receipt.passed_over:
        yield f"{file.source}: passed over, {file.reason}"
    if receipt.unread:
        yield f"Columns not read: {', '.join(map(repr, receipt.unread))}"
    yield from receipt.notes
    yield "{:,} read = {:,} kept + {:,} duplicate + {:,} set aside".format(*receipt.counts)
    for reason, rows in receipt.set_aside.items():
        yield f"  {rows:,} set aside: {reason}"
    if receipt.likes_removed:
        yield f"{counted(receipt.likes_removed, 'earlier like')} taken away."
    if receipt.rows_corrected:
        replaced = counted(receipt.rows_corrected, "row")
        yield f"This replaces {replaced} that an older release read from the same data."
    if receipt.rows_duplicate and not receipt.repeats and _has_weights(receipt):
        yield "Rows for one item add up, and replace the weight that an earlier load gave them."
    if "never played" in receipt.set_aside and not receipt.repeats:
        yield "A count of 0 takes away the listens that an earlier load gave the same row."
    if receipt.repeats:
        yield f"Load {receipt.repeats} brought exactly this, so nothing changed."
    elif dry_run:
        yield "This was a dry run, so nothing changed."
    else:
        yield f"Stored as load {receipt.load_id}. {NEXT}"


def _has_weights(receipt: Receipt) -> bool:
    return any("weight" in batch.columns and batch.kind != "items" for batch, _ in receipt.files)
