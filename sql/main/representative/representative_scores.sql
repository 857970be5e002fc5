-- One row per representative fingerprint: how well it predicts the rest of its user's collection.
-- The scores are null when the fingerprint is the whole collection.
-- key: scope, method, user_id
SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    user_id,  -- The user's id.
    items,  -- Items that the user holds.
    k,  -- Items in the fingerprint.
    item_accuracy,  -- The share of the predicted items that the user holds; 0 if there are none.
    recall,  -- The share of the user's other items that are predicted.
    genre_accuracy  -- Overlap of the predicted and held genre shares; null if either has no genre.
FROM tastedb_core.fingerprint_scores
JOIN tastedb_core.users USING (user_key)
WHERE NOT is_control
