-- The runner's own records. `scope` is '' for whatever is not split by scope.
CREATE SCHEMA IF NOT EXISTS tastedb_core;

-- The tables and views that tastedb made, and from which declaration.
CREATE TABLE IF NOT EXISTS tastedb_core.ledger_shapes (
    table_name VARCHAR, shape VARCHAR, is_view BOOLEAN, family VARCHAR
);

-- What each step was last built from, and the facts that it was last found to agree with.
CREATE TABLE IF NOT EXISTS tastedb_core.ledger_builds (
    step VARCHAR, scope VARCHAR, family VARCHAR, signature VARCHAR, recipe VARCHAR,
    facts_version BIGINT, note VARCHAR
);

-- A digest of each table's contents.
CREATE TABLE IF NOT EXISTS tastedb_core.ledger_digests (
    table_name VARCHAR, scope VARCHAR, digest VARCHAR
);

-- The listeners as each per-user step last saw them.
CREATE TABLE IF NOT EXISTS tastedb_core.ledger_listeners (
    step VARCHAR, user_key INTEGER, digest VARCHAR
);

CREATE TABLE IF NOT EXISTS tastedb_core.ledger_runs (
    run_id INTEGER, step VARCHAR, scope VARCHAR, started_at TIMESTAMP, seconds DOUBLE,
    outcome VARCHAR, rows BIGINT, users BIGINT, note VARCHAR
);

-- The facts that each family of results last agreed with as a whole.
CREATE TABLE IF NOT EXISTS tastedb_core.ledger_families (
    family VARCHAR, facts_version BIGINT, refreshed_at TIMESTAMP
);
