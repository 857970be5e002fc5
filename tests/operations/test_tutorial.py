"""Runs the commands that the docs show after a `$`, and compares what they print.

With TASTEDB_UPDATE_DOCS=1 it writes what they print into the pages instead.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"(?s)(?<=```console\n).*?(?=```)")
COMMAND = re.compile(r'(?m)^\$ ((?:"[^"]*"|\\\n|[^"\n])*)\n')
VARYING = re.compile(r"\d+ of \d+ steps|[\d.]+ (s|MB)\b")
TEST_DATABASE = re.compile(r"127\.0\.0\.1:\d+/\w+")


def transcript(block, folder):
    programs = f'python() {{ "{sys.executable}" "$@"; }}; tastedb() {{ python -m tastedb "$@"; }}; '
    for command in COMMAND.findall(block):
        done = subprocess.run(
            ["bash", "-c", f"{programs} {command} 2>&1"],
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout
        printed = done.stdout.replace(str(folder), "/srv/tutorial")
        yield f"$ {command}\n{TEST_DATABASE.sub('localhost:5432/warehouse', printed)}"


@pytest.mark.slow
def test_the_tutorial_and_the_examples_that_follow_it_print_what_they_show(
    tmp_path, postgres, monkeypatch
):
    monkeypatch.delenv("TASTEDB_WAREHOUSE", raising=False)
    monkeypatch.setenv("WAREHOUSE_URL", postgres.url)
    monkeypatch.setenv("COLUMNS", "100")
    for page in DOCS / "tutorial.md", DOCS / "profiles.md":
        shown = page.read_text("utf-8")
        assert COMMAND.search(shown)
        printed = BLOCK.sub(lambda block: "".join(transcript(block[0], tmp_path)), shown)
        if os.environ.get("TASTEDB_UPDATE_DOCS"):
            page.write_text(printed, "utf-8")
        else:
            assert VARYING.sub("", printed) == VARYING.sub("", shown)
