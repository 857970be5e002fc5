-- A scope's holdings, its users, and its items with enough fans for an embedding.
SELECT
    coalesce(sum(fans), 0),
    (SELECT count(*) FROM tastedb_core.scope_users WHERE scope = $scope),
    count(*) FILTER (fans >= $min_fans)
FROM tastedb_core.scope_items
WHERE scope = $scope;
