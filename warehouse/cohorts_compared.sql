-- The twenty artists on which two cohorts differ most, with the share of each cohort that likes
-- them. It takes the two largest cohorts of the first attribute. To choose others, filter `pair`,
-- as in AND attribute = 'country' AND value IN ('France', 'Germany').
WITH pair AS (
    SELECT scope, attribute, value, users
    FROM cohorts
    WHERE scope = 'liked_artists'
    ORDER BY attribute, users DESC, value
    LIMIT 2
),

fans AS (
    SELECT item_id, item_name, value, count(*) / users AS share
    FROM pair
    JOIN user_attributes USING (attribute, value)
    JOIN holdings USING (scope, user_id)
    GROUP BY item_id, item_name, value, users
),

names AS (SELECT min(value) AS this, max(value) AS that FROM pair)

SELECT
    item_name AS artist,
    this,
    coalesce(max(share) FILTER (value = this), 0) AS this_share,
    that,
    coalesce(max(share) FILTER (value = that), 0) AS that_share
FROM fans, names
GROUP BY item_id, item_name, this, that
ORDER BY abs(this_share - that_share) DESC, item_id
LIMIT 20;
