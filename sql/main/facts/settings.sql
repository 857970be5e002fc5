-- One row per setting. `tastedb set SETTING VALUE` changes one.
-- key: setting
SELECT
    key AS setting,  -- The setting's name.
    coalesce(value, default_value) AS value,  -- Its value now, as text.
    default_value,  -- Its value in a new warehouse.
    meaning  -- What it does.
FROM tastedb_core.default_settings
LEFT JOIN tastedb_raw.settings USING (key)
