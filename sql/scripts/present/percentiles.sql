-- For each indicator, the share of the other users below this one. Equals count as half.
WITH profiles AS MATERIALIZED (
    SELECT
        user_id = getvariable('user_id') AS is_own,
        listens,
        songs,
        artists,
        albums,
        genres,
        COLUMNS('_entropy$')
    FROM main.profiles
),

indicators AS NOT MATERIALIZED (
    FROM profiles
    UNPIVOT (value FOR indicator IN (COLUMNS(* EXCLUDE is_own)))
    WHERE value > 0 OR ends_with(indicator, '_entropy')
    UNION ALL
    SELECT user_key = $user_key, scope, items
    FROM tastedb_core.scope_users
    WHERE scope IN $liked_scopes
    UNION ALL
    SELECT user_key = $user_key, 'mainstreaminess', mainstreaminess
    FROM tastedb_core.mainstreaminess
    WHERE scope = $scope
    UNION ALL
    SELECT user_key = $user_key, 'breadth', breadth FROM tastedb_core.breadths WHERE scope = $scope
)

SELECT
    indicator,
    own.value,
    count(*) AS others,
    median(other.value) AS median,
    avg((other.value < own.value)::INTEGER + (other.value = own.value)::INTEGER / 2) AS below
FROM indicators AS own
JOIN indicators AS other USING (indicator)
WHERE own.is_own AND NOT other.is_own
GROUP BY indicator, own.value
