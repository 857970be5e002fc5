slice_name: Identifiable users in each scope
description: The scope filter does not apply to this chart.
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: scope
  metrics: [Identifiable]
  orientation: horizontal
  x_axis_sort: Identifiable
  x_axis_sort_asc: true
  y_axis_format: .0%
  truncateYAxis: true
  y_axis_bounds: [0, 1]
  show_value: true
  show_legend: false
  row_limit: 100
dataset_uuid: 1cf51f46-16c0-541c-9037-ac46a000f17c
uuid: 5ec16113-ae5a-5c78-89c1-ca4d07c9bb4b
version: 1.0.0
