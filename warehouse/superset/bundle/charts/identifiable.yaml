slice_name: Identifiable
description: A user is identifiable if nobody else holds all of their items.
viz_type: big_number_total
params: {viz_type: big_number_total, metric: Identifiable, y_axis_format: .1%, subtitle: hold a set of
    items that nobody else holds all of, header_font_size: 0.5, subtitle_font_size: 0.25}
dataset_uuid: 1cf51f46-16c0-541c-9037-ac46a000f17c
uuid: ade9c5fe-894c-53c4-a07f-50bd68ebc8fa
version: 1.0.0
