table_name: summary_scopes
schema: tastedb
columns:
- {column_name: scope, type: TEXT}
- {column_name: users, type: BIGINT}
- {column_name: identifiable_share, type: DOUBLE PRECISION}
- {column_name: mean_minimum_size, type: DOUBLE PRECISION}
metrics:
- {metric_name: Users, expression: MAX(users)}
- {metric_name: Identifiable, expression: MAX(identifiable_share)}
- {metric_name: Items needed, expression: MAX(mean_minimum_size)}
- {metric_name: Menu order, expression: MAX(users + CASE scope WHEN 'liked_artists' THEN 0.2 WHEN 'streamed_artists'
    THEN 0.1 ELSE 0 END)}
database_uuid: 37dbc0d7-450f-5d98-a00b-e375da8a5115
uuid: 1cf51f46-16c0-541c-9037-ac46a000f17c
version: 1.0.0
