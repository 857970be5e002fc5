slice_name: Listens by weekday and hour
description: Hours are in each listener's own time zone.
viz_type: heatmap_v2
params:
  viz_type: heatmap_v2
  x_axis: hour
  groupby: numbered_weekday
  metric: Listens
  sort_x_axis: alpha_asc
  sort_y_axis: alpha_desc
  normalize_across: heatmap
  linear_color_scheme: dark_blue
  legend_type: continuous
  show_legend: false
  show_values: false
  show_percentage: false
  xscale_interval: 3
  yscale_interval: 1
  left_margin: auto
  bottom_margin: 25
  value_bounds: [null, null]
  y_axis_format: SMART_NUMBER
  row_limit: 168
dataset_uuid: a457b524-a83b-57ac-867f-3900345b9feb
uuid: a5c591ce-a9c3-5fb9-b9e4-dcc5a65a08b8
version: 1.0.0
