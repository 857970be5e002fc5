-- One row per scope and user: whether their items single them out, and how few are enough.
-- key: scope, user_id
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    user_id,  -- The user's id.
    items,  -- Items that the user holds.
    crowd,  -- Users who hold all of those items, this one included.
    is_identifiable,  -- Whether the crowd is 1. If not, the sizes are null.
    greedy_size,  -- Items in the greedy fingerprint.
    random_size,  -- Items that it took, in a random order, to single the user out.
    minimum_size,  -- Items in the smallest fingerprint found.
    is_proven  -- Whether the search proved that no fingerprint is smaller.
FROM tastedb_core.identifiability
JOIN tastedb_core.users USING (user_key)
