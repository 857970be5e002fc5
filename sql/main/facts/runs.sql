-- One row per step of a refresh that was published.
-- key: run_id, step, scope
SELECT
    run_id,  -- The refresh, counted from 1.
    step,  -- The SQL model or Python step.
    scope,  -- The scope that it ran for; empty if the step is not split by scope.
    started_at,  -- When it began, in UTC.
    seconds,  -- How long it took.
    outcome,  -- built; skipped, as its code, settings and inputs were unchanged; or failed, for a scope or model of yours.
    rows,  -- Rows that it wrote.
    users,  -- For a step that is built user by user, how many it rebuilt.
    note  -- What the step has to say of its result, such as why it is empty.
FROM tastedb_core.ledger_runs
