"""The command's process ends without tearing down Python, and must lose nothing by that."""

import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        (["sql", "SELECT 'last' || ' words' AS said"], 0, "last words"),
        (["sql", "FROM nowhere"], 1, "nowhere"),
        (["refresh", "--only", "nothing"], 2, "There is no family"),
    ],
)
def test_it_keeps_its_status_and_output_and_removes_its_folders(
    warehouse, tmp_path, arguments, status, printed
):
    warehouse.set("seed", 1)
    (temporary := tmp_path / "temporary").mkdir()
    ended = subprocess.run(
        [sys.executable, "-m", "tastedb", "-w", warehouse.path, *arguments],
        capture_output=True,
        text=True,
        env=os.environ | {"TMPDIR": str(temporary)},
    )
    assert ended.returncode == status
    assert printed in ended.stdout + ended.stderr
    assert not list(temporary.iterdir())
