table_name: cohorts
schema: tastedb
columns:
- {column_name: scope, type: TEXT}
- {column_name: attribute, type: TEXT}
- {column_name: value, type: TEXT}
- {column_name: users, type: BIGINT}
- {column_name: identifiable_share, type: DOUBLE PRECISION}
- {column_name: identifiable_within_share, type: DOUBLE PRECISION}
metrics:
- {metric_name: Users, expression: MAX(users)}
- {metric_name: Identifiable among everyone, expression: MAX(identifiable_share)}
- {metric_name: Identifiable within the cohort, expression: MAX(identifiable_within_share)}
database_uuid: 37dbc0d7-450f-5d98-a00b-e375da8a5115
uuid: c435d6a6-ee3e-5b3a-8b89-a240ed528596
version: 1.0.0
