slice_name: Users
description: Users who hold at least one item in the scope.
viz_type: big_number_total
params: {viz_type: big_number_total, metric: Users, y_axis_format: ',d', subtitle: hold an item in this
    scope, header_font_size: 0.5, subtitle_font_size: 0.25}
dataset_uuid: 1cf51f46-16c0-541c-9037-ac46a000f17c
uuid: ad2613f6-05fc-5516-a671-bdfe76b85303
version: 1.0.0
