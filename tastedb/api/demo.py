"""A synthetic crowd, loaded and refreshed in a warehouse of its own."""

from pathlib import Path

import pyarrow.compute as pc

from tastedb.api import Warehouse
from tastedb.domain.errors import TasteError
from tastedb.pipeline.runner import Progress
from tastedb.synthetic.likes import crowd
from tastedb.synthetic.listens import listening

USERS = 1500
MARK = "made_by_demo"

# Someone whom it takes a few items to single out, and who has plenty to show.
FEATURED_USER = """
SELECT user_id
FROM identifiability
JOIN profiles USING (user_id)
WHERE scope = 'liked_artists'
ORDER BY items >= 20 DESC, minimum_size DESC, listens DESC, user_id
LIMIT 1
"""


def fill(warehouse: Warehouse, progress: Progress) -> str:
    """Load and refresh the crowd, and name a user worth a look. A second time changes nothing."""
    _claim(warehouse)
    progress("making up a crowd", 0)
    liked = crowd(USERS)
    heard = listening(liked, days=120, spread=0.6)
    progress("loading", 0)
    warehouse.load(liked.likes, liked.items, heard.listens)
    regions = pc.list_element(pc.split_pattern(heard.users["timezone"], "/"), 0)
    users = heard.users.append_column("region", regions).append_column("habit", [heard.kinds])
    warehouse.load(users, kind="users", attributes=["region", "habit"])
    warehouse.refresh(progress=progress)
    return warehouse.query(FEATURED_USER).fetchall()[0][0]


def write_pages(warehouse: Warehouse, user: str, progress: Progress) -> list[Path]:
    """The crowd's page and the user's, beside the warehouse."""
    return [
        warehouse.report(warehouse.path.with_suffix(f".{name}.html"), subject, progress=progress)
        for name, subject in {"crowd": None, "user": user}.items()
    ]


def _claim(warehouse: Warehouse) -> None:
    """Made-up users must never mix with real ones."""
    if warehouse.store.exists():
        with warehouse.store.read() as db:
            if db.sql(f"FROM duckdb_tables() WHERE table_name = '{MARK}'").fetchone():
                return
        raise TasteError(f"{warehouse.path} is not the demo's. Give `--warehouse` a new path.")
    with warehouse.store.write() as draft:
        draft.db.execute(f"CREATE TABLE tastedb_core.{MARK} (mark BOOLEAN)")
