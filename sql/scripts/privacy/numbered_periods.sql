-- Each period's users and items, numbered by id.
SELECT period::INTEGER AS period, users.id_order AS holder, items.id_order AS item
FROM ($periods)
JOIN tastedb_core.users AS users USING (user_key)
JOIN tastedb_core.items AS items USING (item_key)
ORDER BY period
