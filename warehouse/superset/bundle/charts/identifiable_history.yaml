slice_name: Identifiable over time
description: One point for each refresh that is recorded in the table history.
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  metrics: [Identifiable]
  y_axis_format: .0%
  truncateYAxis: true
  y_axis_bounds: [0, 1]
  x_axis: refreshed_at
  time_grain_sqla: null
  markerEnabled: true
  show_legend: false
  truncateXAxis: true
  row_limit: 10000
dataset_uuid: e1dd451b-66e4-5b47-a60c-013ef3607fa9
uuid: caabd214-3cda-558a-a772-ad435c64b2b7
version: 1.0.0
