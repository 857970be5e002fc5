-- For each column but user_id, in order: whether some user has two values in it.
-- inputs: given
WITH by_user AS (
    SELECT min(COLUMNS(* EXCLUDE user_id)) != max(COLUMNS(* EXCLUDE user_id))
    FROM given
    GROUP BY user_id
)

SELECT bool_or(COLUMNS(*)) FROM by_user
