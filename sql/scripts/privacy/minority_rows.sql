-- Counts the untrue rows whose item is held by no more than half of the users with that same set.
-- inputs: checked_users, checked_groups
WITH lacking AS (
    SELECT members, count(*) AS users
    FROM $untrue JOIN checked_users USING (user_id) JOIN checked_groups USING (holder)
    GROUP BY group_number, members, item_id
)

SELECT coalesce(sum(users), 0) FROM lacking WHERE 2 * users >= members
