"""Steps and scripts use only what they declare."""

from contextlib import contextmanager

import pytest

from tastedb.pipeline.graph import BY_DEFAULT, ON_REQUEST, graph
from tastedb.pipeline.partitions import Partition
from tastedb.pipeline.step import qualified
from tastedb.synthetic.likes import crowd
from tastedb.synthetic.listens import listening
from tastedb.warehouse import scripts


@pytest.mark.slow
def test_every_step_runs_with_the_undeclared_tables_hidden(warehouse, monkeypatch):
    alone, steps = Partition.alone, []
    stored = {qualified(t.name) for s in graph().steps for t in s.writes if not s.is_public}

    @contextmanager
    def hiding_the_rest(partition, db, tables):
        steps.append(tables)
        with alone(partition if partition.column else Partition("none"), db, tables):
            hidden = (
                f"CREATE VIEW shown.{t} AS SELECT 1 AS undeclared;" for t in stored - {*tables}
            )
            db.execute("".join(hidden))
            yield

    monkeypatch.setattr(Partition, "alone", hiding_the_rest)
    people = crowd(40)
    warehouse.load(people.likes, people.items, listening(people, listens=30).listens)
    warehouse.refresh([*BY_DEFAULT, *ON_REQUEST], "liked_artists")
    assert len(steps) > 30


def test_a_script_takes_its_arguments_as_text_and_leaves_only_its_results(monkeypatch):
    import duckdb

    text = """-- Costs $5.
-- results: kept
CREATE TEMP TABLE passing AS SELECT $name AS name, '$name' AS quoted, $count - $count AS zero;
CREATE TEMP TABLE kept AS FROM passing;
FROM $source;"""
    monkeypatch.setattr(scripts, "script", lambda name: scripts.Script(name, text))
    db, name = duckdb.connect(), "O'Neil $count"
    found = scripts.run(db, "a/b", name=name, count=-1, source=scripts.Sql("kept"))
    assert found == [(name, "$name", 0)]
    assert db.sql("SHOW TABLES").fetchall() == [("kept",)]
    with pytest.raises(TypeError, match="takes"):
        scripts.run(db, "a/b", name=name)
