-- From the numbers that the method chose to the tables that are written.
-- An entry is an item's number or, from the number of items on, a label.
-- inputs: chosen, labels, pseudonyms, catalogue
-- results: entries, labelled_items, release, release_key, legend, untrue_rows

-- A cluster is named after its most popular items, but never after one with under k fans.
CREATE TEMP TABLE entries AS
SELECT number AS entry, item_id, item_name FROM catalogue
UNION ALL
SELECT
    label + (SELECT count(*) FROM catalogue),
    CASE
        WHEN $generalize = 'cluster' THEN 'cluster:' || (label + 1)
        ELSE if($keep_items, 'genre:', '') || any_value(genre_id)
    END,
    CASE
        WHEN $generalize = 'genre' THEN any_value(genre)
        ELSE concat(
            'Cluster ', label + 1,
            ': ' || array_to_string(max_by(item_name, number, 3) FILTER (fans >= $k), ', ')
        )
    END
FROM catalogue
JOIN labels USING (number)
WHERE label >= 0
GROUP BY label;

CREATE TEMP VIEW labelled_items AS
SELECT entries.item_id AS label_id, catalogue.*
FROM catalogue
JOIN labels USING (number)
JOIN entries ON label >= 0 AND entry = label + (SELECT count(*) FROM catalogue);

CREATE TEMP TABLE release AS
SELECT pseudonym AS user_id, item_id, item_name
FROM chosen JOIN pseudonyms USING (holder) JOIN entries USING (entry);

CREATE TEMP TABLE release_key AS
SELECT user_key, user_id, pseudonym
FROM pseudonyms
JOIN tastedb_core.scope_users ON scope = $scope AND "user" = holder
JOIN tastedb_core.users USING (user_key);

-- An exact count would tell whoever knows the other fans of an item that there is one more.
CREATE TEMP VIEW legend AS
SELECT label_id, item_id, item_name, fans - fans % $k AS min_fans
FROM labelled_items
WHERE min_fans > 0 AND label_id IN (SELECT item_id FROM release);

CREATE TEMP VIEW stands_for AS
SELECT item_key, item_id FROM catalogue
UNION ALL
SELECT item_key, label_id FROM labelled_items;

CREATE TEMP TABLE untrue_rows AS
SELECT release.user_id, release.item_id
FROM release
LEFT JOIN release_key ON pseudonym = release.user_id
ANTI JOIN (
    SELECT user_key, item_id
    FROM tastedb_core.holdings JOIN stands_for USING (item_key)
    WHERE scope = $scope
) AS held ON held.user_key = release_key.user_key AND held.item_id = release.item_id;

SELECT count(*) FROM untrue_rows;
