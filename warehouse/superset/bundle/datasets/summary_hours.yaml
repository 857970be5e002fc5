table_name: summary_hours
schema: tastedb
columns:
- {column_name: weekday_number, type: BIGINT}
- {column_name: weekday, type: TEXT}
- {column_name: hour, type: BIGINT}
- {column_name: listens, type: BIGINT}
- {column_name: numbered_weekday, type: TEXT, expression: weekday_number || ' ' || weekday}
metrics:
- {metric_name: Listens, expression: SUM(listens)}
database_uuid: 37dbc0d7-450f-5d98-a00b-e375da8a5115
uuid: a457b524-a83b-57ac-867f-3900345b9feb
version: 1.0.0
