import json
from types import SimpleNamespace

import duckdb
import pytest

from tastedb.ingest import readers
from tastedb.ingest.readers.batch import Options, PassedOver


@pytest.fixture(scope="session")
def db():
    with duckdb.connect(config={"threads": 2, "autoinstall_known_extensions": False}) as db:
        db.execute("SET TimeZone = 'America/New_York'")  # which must not matter
        yield db


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes, or anything else as JSON, and gives the path."""

    def write(content, name="music.csv"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read_all(db, tmp_path):
    """Reads sources. `.of("artist song")` gives those columns of every row, times as text."""

    def read_all(*sources, **options):
        batches, passed_over, rows = [], [], []
        options.setdefault("user", "me")
        for batch in readers.read_all(db, sources, Options(**options), tmp_path):
            if isinstance(batch, PassedOver):
                passed_over.append(batch)
                continue
            batches.append(batch)
            times = [f"{c}::VARCHAR AS {c}" for c in ("time", "former_time") if c in batch.columns]
            as_text = f" REPLACE ({', '.join(times)})" if times else ""
            with readers.explained(batch.source):
                found = db.execute(f"SELECT *{as_text} FROM {batch.relation}").fetchall()
            rows += [dict(zip(batch.columns, row, strict=True)) for row in found]

        def of(columns):
            picked = [tuple(row.get(name) for name in columns.split()) for row in rows]
            return picked if " " in columns else [value for (value,) in picked]

        return SimpleNamespace(
            of=of,
            batches=batches,
            passed_over=passed_over,
            formats=[(batch.format, batch.kind) for batch in batches],
            unread=[name for batch in batches for name in batch.unread],
            notes=" ".join(note for batch in batches for note in batch.notes),
        )

    return read_all


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook
