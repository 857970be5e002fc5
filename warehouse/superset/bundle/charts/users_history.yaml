slice_name: Users over time
description: One point for each refresh that is recorded in the table history.
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  metrics: [Users]
  y_axis_format: ',d'
  x_axis: refreshed_at
  time_grain_sqla: null
  markerEnabled: true
  show_legend: false
  truncateXAxis: true
  row_limit: 10000
dataset_uuid: e1dd451b-66e4-5b47-a60c-013ef3607fa9
uuid: 8db5fe65-67aa-5056-ad84-3751d5c9cd6d
version: 1.0.0
