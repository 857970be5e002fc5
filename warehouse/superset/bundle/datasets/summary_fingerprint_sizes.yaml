table_name: summary_fingerprint_sizes
schema: tastedb
columns:
- {column_name: scope, type: TEXT}
- {column_name: method, type: TEXT}
- {column_name: size, type: BIGINT}
- {column_name: cumulative_share, type: DOUBLE PRECISION}
metrics:
- {metric_name: Singled out, expression: MAX(cumulative_share)}
database_uuid: 37dbc0d7-450f-5d98-a00b-e375da8a5115
uuid: b679c653-e714-5ead-a152-d2902b37a2e2
version: 1.0.0
