"""A step and its kernels are rebuilt when what they do changes, and only then."""

import os
import shutil
import subprocess
import sys

import pytest

from tastedb.pipeline.cache import cache_folder
from tastedb.pipeline.code import PACKAGE, sql_hash
from tastedb.pipeline.queries import reads_of

CALLER = """
from tastedb.arrays.kernels import kernel
from tastedb.callee import answer

@kernel
def ask():
    return answer()

SCRIPT = "pipeline/shards"
"""
CALLEE = "from tastedb.arrays.kernels import kernel\n\n@kernel\ndef answer():\n    return {}\n"
HASH = "from tastedb.pipeline.code import code_hash; print(code_hash(['tastedb.caller']))"
ASK = "from tastedb.caller import ask; print(ask(), sum(ask.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "tastedb", ignore=shutil.ignore_patterns("*.pyc"))
    (copy / "caller.py").write_text(CALLER)
    (copy / "callee.py").write_text(CALLEE.format(1))
    return copy


def python(package, code, **variables):
    variables = {"XDG_CACHE_HOME": str(package.parent / "cache"), **variables}
    environment = os.environ | {"PYTHONPATH": str(package.parent), **variables}
    return subprocess.check_output([sys.executable, "-BPc", code], env=environment, text=True)


def append(path, text):
    path.write_text(path.read_text() + text)


def test_a_hash_follows_code_and_scripts_but_not_comments(package):
    first = python(package, HASH)
    append(package / "callee.py", '\n"""A docstring."""\n# A comment.\n')
    append(package / "sql/scripts/pipeline/shards.sql", "-- A comment.\n")
    assert python(package, HASH) == first
    append(package / "callee.py", "LIMIT = 2\n")
    second = python(package, HASH)
    append(package / "sql/scripts/pipeline/shards.sql", "LIMIT 2\n")
    assert len({first, second, python(package, HASH)}) == 3


@pytest.mark.slow
def test_a_kernel_follows_its_callee_in_another_file_without_a_home(package, tmp_path):
    (tmp_path / "file").touch()
    homeless = {"XDG_CACHE_HOME": str(tmp_path / "file/cache"), "TMPDIR": str(tmp_path)}
    assert [python(package, ASK, **homeless) for _ in range(2)] == ["1 0\n", "1 1\n"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert python(package, ASK, **homeless) == "2 0\n"
    assert not list(package.rglob("*.nb?"))


def test_a_cache_that_others_can_write_to_is_not_used(tmp_path, monkeypatch):
    (shared := tmp_path / "tastedb").mkdir()
    shared.chmod(0o777)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert cache_folder.__wrapped__() == tmp_path / f"tastedb-{os.geteuid()}"


def test_a_comment_sign_inside_text_is_code():
    assert sql_hash("SELECT 'a -- b' -- c") == sql_hash("SELECT\n  'a -- b'")
    assert sql_hash("SELECT 'a -- b'") != sql_hash("SELECT 'a -- c'")


@pytest.mark.parametrize(
    ("sql", "tables"),
    [
        ("SELECT 'FROM users' FROM Likes -- JOIN items", ["main.likes"]),
        ("WITH likes AS (FROM likes) FROM likes", ["main.likes"]),
        ("WITH a AS (FROM b), b AS (FROM a) FROM b", ["main.b"]),
        ("WITH RECURSIVE a AS (SELECT 1 UNION FROM a) FROM a", []),
        ("FROM (WITH a AS (SELECT 1) FROM a), a", ["main.a"]),
        ("WITH a AS (SELECT 1) FROM a UNION FROM tastedb.main.a", ["main.a"]),
        ('FROM range(3) WHERE EXISTS (FROM "My"."Table")', ["my.table"]),
    ],
)
def test_the_tables_that_a_query_reads(sql, tables):
    assert reads_of(sql).tables == tables
