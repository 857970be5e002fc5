slice_name: Identifiable users by fingerprint size, cumulative
description: The share of identifiable users whose fingerprint has at most this size, by method.
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: size
  metrics: [Singled out]
  groupby: [method]
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: size, operator: <=, comparator: 10}
  x_axis_title: Items in the fingerprint
  x_axis_title_margin: 30
  y_axis_format: .0%
  truncateYAxis: true
  y_axis_bounds: [0, 1]
  markerEnabled: true
  show_legend: true
  truncateXAxis: true
  row_limit: 100
dataset_uuid: b679c653-e714-5ead-a152-d2902b37a2e2
uuid: 140c9b33-bb83-5d69-882d-bdbe6557be82
version: 1.0.0
