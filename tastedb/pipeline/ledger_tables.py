"""The runner's own tables. `scope` is '' for whatever is not split by scope."""

from tastedb.pipeline.step import Step, Table

BUILDS = Table(
    "ledger_builds",
    "step VARCHAR, scope VARCHAR, family VARCHAR, input_hash VARCHAR, lineage_hash VARCHAR,"
    " facts_version BIGINT, note VARCHAR",
)
"""What each step was last built from, and the facts that it was last found to agree with."""

DIGESTS = Table("ledger_digests", "table_name VARCHAR, scope VARCHAR, digest VARCHAR")
"""Of each table's contents."""

SEEN_LISTENERS = Table("ledger_listeners", "step VARCHAR, user_key INTEGER, digest VARCHAR")
"""The listeners as each per-user step last saw them."""

FRESHNESS = Table("ledger_families", "family VARCHAR, facts_version BIGINT, refreshed_at TIMESTAMP")
"""The facts that each family of results last agreed with as a whole."""

RUNS = Table(
    "ledger_runs",
    "run_id INTEGER, step VARCHAR, scope VARCHAR, started_at TIMESTAMP, seconds DOUBLE,"
    " outcome VARCHAR, rows BIGINT, users BIGINT, note VARCHAR",
)

LEDGER = Step(
    name="ledger",
    family="facts",
    reads=(),
    writes=(BUILDS, DIGESTS, SEEN_LISTENERS, FRESHNESS, RUNS),
)
