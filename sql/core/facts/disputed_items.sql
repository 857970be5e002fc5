-- The items whose mentions disagree. It is stored, so that the planner knows how few they are.
SELECT item_key, is_name_disputed FROM tastedb_core.item_values WHERE is_name_disputed OR is_link_disputed
