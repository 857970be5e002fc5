"""What a load did with every row that it read."""

from dataclasses import dataclass, field

from tastedb.ingest.readers.batch import Batch, PassedOver


@dataclass
class Receipt:
    load_id: int | None = None
    """The number that `undo` takes; None if nothing was written."""
    repeats: int | None = None
    """The earlier load that brought exactly this, in which case nothing was written."""
    rows_read: int = 0
    rows_kept: int = 0
    set_aside: dict[str, int] = field(default_factory=dict)
    """The number of rows for each reason."""
    likes_removed: int = 0
    """Earlier likes that a full list or a no has ended."""
    rows_corrected: int = 0
    """Rows that release 0.1.0 read from the same files, and that this load replaces."""
    files: list[tuple[Batch, int]] = field(default_factory=list)
    """Each file that was read, with its number of rows."""
    passed_over: list[PassedOver] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def unread(self) -> list[str]:
        """The columns of the files that were left unread."""
        return list(dict.fromkeys(name for batch, _ in self.files for name in batch.unread))

    @property
    def rows_set_aside(self) -> int:
        return sum(self.set_aside.values())

    @property
    def rows_duplicate(self) -> int:
        return self.rows_read - self.rows_kept - self.rows_set_aside

    @property
    def counts(self) -> tuple[int, int, int, int]:
        """Rows read, kept, duplicate and set aside."""
        return self.rows_read, self.rows_kept, self.rows_duplicate, self.rows_set_aside
