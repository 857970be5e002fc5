-- One row per artist or genre in someone's representative set: tables 2 and 3 of Guidotti et al.
-- key: feature, value_id
SELECT
    feature,  -- artist or genre.
    value_id,  -- Its id.
    value,  -- Its name.
    top_users,  -- Listeners whose most listened one it is.
    top_users / sum(top_users) OVER alike AS top_share,  -- Their share of the listeners.
    rank() OVER (alike ORDER BY top_users DESC) AS top_rank,  -- From 1, by top_users.
    set_users,  -- Listeners who have it in their representative set.
    set_users / sum(set_users) OVER alike AS set_share,  -- Its share of the places in all sets.
    rank() OVER (alike ORDER BY set_users DESC) AS set_rank  -- From 1, by set_users.
FROM tastedb_core.preferences
WINDOW alike AS (PARTITION BY feature)
