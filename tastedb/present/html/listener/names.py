"""Items' names on a listener's page. Items that would read the same get their ids."""

from tastedb.present.html.blocks import Name
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record


class Names:
    def __init__(self, subject: Subject) -> None:
        found = subject.script("present/namesakes")
        self.namesakes = {(row["item_id"], row["item_name"]) for row in found}

    def of(self, item_id: str, name: str) -> str:
        if (item_id, name) not in self.namesakes:
            return name
        return f"{name} ({'no id' if item_id.startswith('name:') else f'id {item_id}'})"

    def cell(self, row: Record, note: str | None = None) -> Name:
        """From a row about an item, or about the value of a feature."""
        item_id, name = (
            (row["value_id"], row["value"])
            if "value" in row
            else (row["item_id"], row["item_name"])
        )
        is_artist = "value" not in row and row["artist"] == name
        return Name(self.of(item_id, name), None if is_artist else row["artist"], note)

    def credited(self, row: Record) -> str:
        cell = self.cell(row)
        return f"{cell.text} by {cell.detail}" if cell.detail else cell.text
