"""Numbers each item once and for good, so that results built earlier keep their meaning."""

from pathlib import Path

from tastedb.pipeline.job import Job


def item_keys(job: Job) -> None:
    job.insert("item_keys", Path(__file__).with_name("new_items.sql").read_text(encoding="utf-8"))
