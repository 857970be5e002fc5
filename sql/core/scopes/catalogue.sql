-- One row per item that a scope can hold: the loaded ones, and those that only a user's own scope
-- names, such as playlists. `id_order` sorts as the ids do.
-- as: view
SELECT * REPLACE (id_order::BIGINT * 2147483648 AS id_order) FROM tastedb_core.items
UNION ALL BY NAME
SELECT *, item_id AS item_name FROM tastedb_core.own_item_order
