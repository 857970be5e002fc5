dashboard_title: tastedb
slug: tastedb
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    id: ROOT_ID
    type: ROOT
    children: [GRID_ID]
  GRID_ID:
    id: GRID_ID
    type: GRID
    children: [HEADER-1, ROW-2, ROW-3, HEADER-4, ROW-5, HEADER-6, ROW-7]
  HEADER-1:
    id: HEADER-1
    type: HEADER
    children: []
    meta: {text: Who can be singled out, headerSize: MEDIUM_HEADER, background: BACKGROUND_TRANSPARENT}
  ROW-2:
    id: ROW-2
    type: ROW
    children: [CHART-users, CHART-identifiable, CHART-items_needed]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-users:
    id: CHART-users
    type: CHART
    children: []
    meta: {chartId: 1, uuid: ad2613f6-05fc-5516-a671-bdfe76b85303, width: 4, height: 17}
  CHART-identifiable:
    id: CHART-identifiable
    type: CHART
    children: []
    meta: {chartId: 2, uuid: ade9c5fe-894c-53c4-a07f-50bd68ebc8fa, width: 4, height: 17}
  CHART-items_needed:
    id: CHART-items_needed
    type: CHART
    children: []
    meta: {chartId: 3, uuid: ca39f264-c248-5ecb-8e93-b4c9f096737b, width: 4, height: 17}
  ROW-3:
    id: ROW-3
    type: ROW
    children: [CHART-scopes, CHART-fingerprint_sizes]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-scopes:
    id: CHART-scopes
    type: CHART
    children: []
    meta: {chartId: 4, uuid: 5ec16113-ae5a-5c78-89c1-ca4d07c9bb4b, width: 6, height: 42}
  CHART-fingerprint_sizes:
    id: CHART-fingerprint_sizes
    type: CHART
    children: []
    meta: {chartId: 5, uuid: 140c9b33-bb83-5d69-882d-bdbe6557be82, width: 6, height: 42}
  HEADER-4:
    id: HEADER-4
    type: HEADER
    children: []
    meta: {text: Cohorts and history, headerSize: MEDIUM_HEADER, background: BACKGROUND_TRANSPARENT}
  ROW-5:
    id: ROW-5
    type: ROW
    children: [CHART-cohorts, CHART-identifiable_history, CHART-users_history]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-cohorts:
    id: CHART-cohorts
    type: CHART
    children: []
    meta: {chartId: 6, uuid: 4dcd0014-38aa-532b-b840-3eadb71c656c, width: 6, height: 42}
  CHART-identifiable_history:
    id: CHART-identifiable_history
    type: CHART
    children: []
    meta: {chartId: 7, uuid: caabd214-3cda-558a-a772-ad435c64b2b7, width: 3, height: 42}
  CHART-users_history:
    id: CHART-users_history
    type: CHART
    children: []
    meta: {chartId: 8, uuid: 8db5fe65-67aa-5056-ad84-3751d5c9cd6d, width: 3, height: 42}
  HEADER-6:
    id: HEADER-6
    type: HEADER
    children: []
    meta: {text: Listening, headerSize: MEDIUM_HEADER, background: BACKGROUND_TRANSPARENT}
  ROW-7:
    id: ROW-7
    type: ROW
    children: [CHART-listens_by_day, CHART-listens_by_hour, CHART-genres]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-listens_by_day:
    id: CHART-listens_by_day
    type: CHART
    children: []
    meta: {chartId: 9, uuid: fbb3c2a1-91a0-5f9b-8b7d-3887589acf4c, width: 4, height: 42}
  CHART-listens_by_hour:
    id: CHART-listens_by_hour
    type: CHART
    children: []
    meta: {chartId: 10, uuid: a5c591ce-a9c3-5fb9-b9e4-dcc5a65a08b8, width: 4, height: 42}
  CHART-genres:
    id: CHART-genres
    type: CHART
    children: []
    meta: {chartId: 11, uuid: d767ffbf-f3c6-5b35-8e25-c8b72ecff35b, width: 4, height: 42}
metadata:
  filter_bar_orientation: HORIZONTAL
  cross_filters_enabled: false
  native_filter_configuration:
  - id: NATIVE_FILTER-scope
    name: Scope
    type: NATIVE_FILTER
    filterType: filter_select
    description: Which set of items stands for a user.
    targets:
    - datasetUuid: 1cf51f46-16c0-541c-9037-ac46a000f17c
      column: {name: scope}
    controlValues: {multiSelect: false, enableEmptyFilter: true, defaultToFirstItem: true, sortAscending: false}
    sortMetric: Menu order
    requiredFirst: true
    defaultDataMask:
      extraFormData: {}
      filterState: {}
      ownState: {}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: [4, 9, 10, 11]
uuid: b82504ab-4173-59b1-a48f-37f32c073772
version: 1.0.0
