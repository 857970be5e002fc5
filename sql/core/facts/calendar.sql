-- One row per weekday and time slot. Their keys are negative, so that none is an item's.
-- as: view
SELECT
    value_key::INTEGER AS value_key,
    if(value_key > -10, 'weekday', 'time_slot') AS feature,
    value_id,
    row_number() OVER (ORDER BY value_id)::INTEGER AS id_order
FROM (
    VALUES
        (-1, 'mon'), (-2, 'tue'), (-3, 'wed'), (-4, 'thu'), (-5, 'fri'), (-6, 'sat'), (-7, 'sun'),
        (-11, '2-8'), (-12, '8-12'), (-13, '12-15'), (-14, '15-18'), (-15, '18-22'), (-16, '22-2')
) AS named (value_key, value_id)
