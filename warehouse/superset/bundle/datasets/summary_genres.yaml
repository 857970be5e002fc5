table_name: summary_genres
schema: tastedb
main_dttm_col: month
columns:
- {column_name: month, type: DATE, is_dttm: true}
- {column_name: genre, type: TEXT}
- {column_name: listens, type: BIGINT}
metrics:
- {metric_name: Listens, expression: SUM(listens)}
database_uuid: 37dbc0d7-450f-5d98-a00b-e375da8a5115
uuid: 2a43ed79-69f9-52df-aafc-3729156c313b
version: 1.0.0
