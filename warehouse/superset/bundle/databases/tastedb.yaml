database_name: tastedb
sqlalchemy_uri: postgresql://dashboards:XXXXXXXXXX@localhost:5432/warehouse
expose_in_sqllab: true
allow_dml: false
allow_csv_upload: false
extra: {}
uuid: 37dbc0d7-450f-5d98-a00b-e375da8a5115
version: 1.0.0
