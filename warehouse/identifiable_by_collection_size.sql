-- How the share of identifiable users grows each time that a collection doubles.
SELECT
    (2 ** floor(log2(items)))::INTEGER AS at_least_items,
    count(*) AS users,
    round(avg(is_identifiable::INTEGER), 3) AS identifiable_share
FROM identifiability
WHERE scope = 'liked_artists'
GROUP BY at_least_items
ORDER BY at_least_items;
