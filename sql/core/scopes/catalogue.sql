-- One row per item that a scope can hold.
-- as: view
FROM tastedb_core.items
