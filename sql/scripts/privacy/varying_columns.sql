-- For each counted column, in order: whether some user has two values in it, beside their items.
-- inputs: given
WITH by_user AS (
    SELECT min(COLUMNS('^column_')) != max(COLUMNS('^column_'))
    FROM given
    WHERE is_of_items
    GROUP BY user_id
)

SELECT bool_or(COLUMNS(*)) FROM by_user
