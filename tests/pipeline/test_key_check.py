import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tastedb.domain.errors import TasteError
from tastedb.pipeline.checks import check_key

NUMBERS = st.sampled_from([None, -(2**31), -65, -64, -1, 0, 1, 63, 64, 127, 2**31 - 1])
ROWS = st.lists(st.tuples(st.sampled_from(["a", "b", "c", None]), NUMBERS), max_size=6)


@given(ROWS, st.sampled_from([("label", "number"), ("number", "label"), ("number",)]))
def test_a_key_is_refused_if_and_only_if_it_repeats_or_has_a_null(rows, key):
    db = duckdb.connect().execute("CREATE TABLE keyed (label VARCHAR, number INTEGER)")
    for row in [*rows, ("left out", 1), ("left out", 1)]:
        db.execute("INSERT INTO keyed VALUES (?, ?)", row)
    keys, where = [row[-len(key) :] for row in rows], "label IS DISTINCT FROM 'left out'"
    if len(set(keys)) == len(keys) and not any(None in row for row in keys):
        check_key(db, "keyed", key, where)
    else:
        with pytest.raises(TasteError, match="repeated or null"):
            check_key(db, "keyed", key, where)
