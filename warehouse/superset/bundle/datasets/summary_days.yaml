table_name: summary_days
schema: tastedb
main_dttm_col: day
columns:
- {column_name: day, type: DATE, is_dttm: true}
- {column_name: listens, type: BIGINT}
metrics:
- {metric_name: Listens, expression: SUM(listens)}
database_uuid: 37dbc0d7-450f-5d98-a00b-e375da8a5115
uuid: e7a1e02b-0448-59a7-acc4-a69120c25bce
version: 1.0.0
