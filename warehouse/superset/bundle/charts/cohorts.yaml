slice_name: The largest cohorts
description: A user is identifiable within a cohort if nobody else in that cohort holds all of their items.
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [attribute, value]
  metrics: [Users, Identifiable among everyone, Identifiable within the cohort]
  timeseries_limit_metric: Users
  order_desc: true
  row_limit: 50
  show_cell_bars: true
  color_pn: false
  allow_render_html: false
  column_config:
    Users: {d3NumberFormat: ',d'}
    Identifiable among everyone: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
    Identifiable within the cohort: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
dataset_uuid: c435d6a6-ee3e-5b3a-8b89-a240ed528596
uuid: 4dcd0014-38aa-532b-b840-3eadb71c656c
version: 1.0.0
