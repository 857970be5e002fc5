import re
from pathlib import Path

import pytest

from docs.generate import pages
from tastedb.api import Warehouse

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_generated_pages_are_current():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"


def test_every_public_table_and_column_has_a_comment(warehouse):
    warehouse.set("seed", 1)
    uncommented = warehouse.query("""
        SELECT table_name, column_name FROM duckdb_columns()
        WHERE schema_name = 'main' AND NOT internal AND coalesce(comment, '') = ''
        UNION ALL
        SELECT view_name, NULL FROM duckdb_views() WHERE NOT internal AND schema_name = 'main'
            AND coalesce(comment, '') = ''
    """)
    assert uncommented.fetchall() == []


def test_the_python_page_names_every_method():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in dir(Warehouse) if name[0] != "_" and f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_leads_to_every_page(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text(encoding="utf-8")
