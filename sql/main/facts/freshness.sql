-- One row per family of results: whether it is behind the loaded facts and the settings.
-- The families that are built on request appear once they have been built.
-- key: family
SELECT
    family,  -- facts (users, items, likes, listens), unique, representative, profiles, studies, audit, recommendations, or the name of a scope or model of yours.
    built.facts_version IS DISTINCT FROM meta.facts_version AS is_behind,  -- Whether a refresh is due.
    refreshed_at  -- When it was last brought up to date, in UTC.
FROM (VALUES ('facts'), ('unique'), ('representative'), ('profiles')) AS usual (family)
FULL JOIN tastedb_core.ledger_families AS built USING (family)
CROSS JOIN tastedb_raw.meta
