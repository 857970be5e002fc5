slice_name: The ten most heard genres
description: Listens without a genre are left out.
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: genre
  metrics: [Listens]
  orientation: horizontal
  x_axis_sort: Listens
  x_axis_sort_asc: true
  order_desc: true
  show_legend: false
  row_limit: 10
dataset_uuid: 2a43ed79-69f9-52df-aafc-3729156c313b
uuid: d767ffbf-f3c6-5b35-8e25-c8b72ecff35b
version: 1.0.0
