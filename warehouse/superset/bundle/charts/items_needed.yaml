slice_name: Smallest fingerprint
description: The mean size of the smallest set of items that singles out an identifiable user.
viz_type: big_number_total
params: {viz_type: big_number_total, metric: Items needed, y_axis_format: .1f, subtitle: 'items single
    out an identifiable user, on average', header_font_size: 0.5, subtitle_font_size: 0.25}
dataset_uuid: 1cf51f46-16c0-541c-9037-ac46a000f17c
uuid: ca39f264-c248-5ecb-8e93-b4c9f096737b
version: 1.0.0
