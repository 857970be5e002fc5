table_name: history
schema: tastedb
main_dttm_col: refreshed_at
columns:
- {column_name: refreshed_at, type: TIMESTAMP, is_dttm: true}
- {column_name: scope, type: TEXT}
- {column_name: metric, type: TEXT}
- {column_name: value, type: DOUBLE PRECISION}
metrics:
- {metric_name: Identifiable, expression: MAX(CASE WHEN metric = 'identifiable_share' THEN value END)}
- {metric_name: Users, expression: MAX(CASE WHEN metric = 'users' THEN value END)}
database_uuid: 37dbc0d7-450f-5d98-a00b-e375da8a5115
uuid: e1dd451b-66e4-5b47-a60c-013ef3607fa9
version: 1.0.0
