SELECT NULL::VARCHAR AS scope, 0 AS user_key, 0 AS item_key, '' AS level, '' AS item_id WHERE false
