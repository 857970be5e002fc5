-- Notes which families agree with the present facts. One that does not keeps its time.
CREATE TEMP TABLE states AS
SELECT
    family,
    if(family IN $current, meta.facts_version, NULL) AS facts_version,
    if(family IN $current, now()::TIMESTAMP, refreshed_at) AS refreshed_at
FROM unnest($families) AS listed (family)
LEFT JOIN tastedb_core.ledger_families USING (family)
CROSS JOIN tastedb_raw.meta;

DELETE FROM tastedb_core.ledger_families;
INSERT INTO tastedb_core.ledger_families FROM states;
