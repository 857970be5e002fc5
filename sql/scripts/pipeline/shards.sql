-- The first user of each of some equal shards.
SELECT min(user_key)
FROM (SELECT user_key, ntile($shards) OVER (ORDER BY user_key) AS shard FROM $listeners)
GROUP BY shard
ORDER BY shard
