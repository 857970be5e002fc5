slice_name: Listens per day
description: Days are in each listener's own time zone.
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: day
  time_grain_sqla: P1D
  metrics: [Listens]
  show_legend: false
  truncateXAxis: true
  row_limit: 50000
dataset_uuid: e7a1e02b-0448-59a7-acc4-a69120c25bce
uuid: fbb3c2a1-91a0-5f9b-8b7d-3887589acf4c
version: 1.0.0
