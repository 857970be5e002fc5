import duckdb
import numpy as np

from tastedb.synthetic.likes import crowd
from tastedb.synthetic.names import names


def test_the_seed_fixes_the_crowd():
    assert crowd(200, seed=1) == crowd(200, seed=1) != crowd(200, seed=2)


def test_names_are_distinct():
    numbers = np.r_[0:20_000, 4096**2 - 5000 : 4096**2 + 5000]
    assert len(names(numbers).unique()) == len(numbers)


def test_the_crowd_has_the_papers_shape():
    made = crowd(30_000)
    likes, items = made.likes, made.items  # noqa: F841
    [(median, mean, small_rank, large_rank, top_genre_share)] = duckdb.sql("""
        WITH by_genre AS (
            SELECT user_id, count(*) AS n, sum(ln(artist_id)) AS ranks
            FROM likes JOIN items USING (artist_id) GROUP BY user_id, genre
        )
        SELECT
            median(size), avg(size), avg(rank) FILTER (size <= 5), avg(rank) FILTER (size > 50),
            avg(top / size) FILTER (size > 50)
        FROM (
            SELECT sum(n) AS size, max(n) AS top, sum(ranks) / sum(n) AS rank
            FROM by_genre GROUP BY user_id
        )
    """).fetchall()
    assert median == 10 and 24 < mean < 29
    assert small_rank < large_rank - 2  # small collections lean mainstream
    assert top_genre_share > 0.3  # twice the largest genre's share of the catalogue
