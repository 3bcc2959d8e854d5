rounds_per_year: [8, 6, 4]
starting_cash: 40
starting_tanks: 5
suggested_tanks: [2, 1, 1, 1]
barrels_per_tank: 2
secondary_action_fee: 10
machine_phase_fee: 15
variants: {contracts_with_loan: false, machines_block: tile, pipeline_runs_once_per: turn, deliveries_pay_by: own_grade}
refinement_markers: [4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7]
markets:
  spaces_per_price: 2
  crude_spaces: {two: 6, three: 7, four: 8}
  refined_spaces: {two: 2, three: 3, four: 4}
  crude_added_yearly: 4
  crude:
    O0:
      prices: [5, 7, 9, 11]
    S0:
      prices: [6, 8, 10, 12]
    T0:
      prices: [7, 9, 11, 13]
  market_1:
    T0:
      prices: [5, 7, 9, 11]
    O1:
      prices: [20, 25]
      removed_yearly: 2
    O2:
      prices: [40, 45]
      removed_yearly: 1
    O3:
      prices: [45, 50]
      removed_yearly: 1
    S1:
      prices: [25, 30]
      removed_yearly: 1
    S2:
      prices: [35, 40]
      removed_yearly: 2
    S3:
      prices: [50, 55]
      removed_yearly: 0
  market_2:
    S0:
      prices: [6, 8, 10, 12]
    O1:
      prices: [25, 30]
      removed_yearly: 1
    O2:
      prices: [35, 40]
      removed_yearly: 2
    O3:
      prices: [50, 55]
      removed_yearly: 1
    T1:
      prices: [20, 25]
      removed_yearly: 3
    T2:
      prices: [40, 45]
      removed_yearly: 1
    T3:
      prices: [45, 50]
      removed_yearly: 1
  market_3:
    O0:
      prices: [7, 9, 11, 13]
    S1:
      prices: [20, 25]
      removed_yearly: 3
    S2:
      prices: [40, 45]
      removed_yearly: 2
    S3:
      prices: [45, 50]
      removed_yearly: 1
    T1:
      prices: [25, 30]
      removed_yearly: 2
    T2:
      prices: [35, 40]
      removed_yearly: 1
    T3:
      prices: [50, 55]
      removed_yearly: 0
shops:
  tanks:
    prices: [5, 10, 15]
    at_each_price: {two: 2, three: 3, four: 4}
  machines:
    prices: [20, 30, 40]
    at_each_price: {two: 1, three: 2, four: 2}
  tiles_per_player: 2
  tile_prices: {'2': 15, '4': 40}
government:
  tile_prices: [5, 10, 20, 35, 55]
  most_open: [2, 3, 4]
  layout: [AACD, BBCD, EFGG, EFHH]
contracts:
  pay: {low: 20, mid: 35, high: 45}
  shown: {two: 2, three: 2, four: 3}
  stacked: 2
  tiles:
    low: [S1S1S1, T1T1, T1T1T1, S1S1, O1O1, O1S1, O1O1S1, S1O1T1, O1T1, S1T1]
    mid: [S2S2, S2O2T2, S2S2T2, O2O1, S2T2, O2O2, O2O2O2, T2T2T2, S2T1, T2T2]
    high: [O3O3, S3S3, T3T3, S3S3S3, O3T2, S3S2, O3O2T1, T3T1, T3T3T3, T3T3S3]
orders:
  pay: {low: 30, mid: 45, high: 55}
  shown: {two: 2, three: 2, four: 3}
  tiles:
    small: [O3S1T1, S3S3T3, O3O3T3, S3S2O1, S3T2O2, T3T2O1, O3S3T3, S3T2O1]
    medium: [O2O2O2O2, S2S2O1O1, O3O3O2O1, O3O3T1T1, S3T2O1O1, S1S1S1S1, S3O3S2S1, T3T3T3T3]
    large: [T2T2T2T2T2, S3S3S3O2O2, S2S2S2S2S2, S3O3T3S2O2, O1O1O1O1O1, O3O3O3O2O1, T1T1T1O1O1, T2T2T2S1S1]
loan: {cash: 15, penalties: 1}
upgrades:
  price: 20
  most_per_action: 2
  cards_per_level: [3, 1, 1]
  deck: [government, shops, hr, engineering, refined_markets, contracts_and_orders, machines]
  drawn: 5
  segments_per_bonus: 4
  levels:
    government:
      '1':
        gift: {government_tiles: 2}
        yearly: {government_tiles: 1}
      '2':
        gift: {government_tiles: 4}
      '3':
        gift: {government_tiles: 6}
    shops:
      '1':
        gift: {shop_tiles: 1, tanks: 2}
        yearly: {tanks: 2}
      '2':
        gift: {shop_tiles: 2, machines: 1}
      '3':
        gift: {shop_tiles: 4, machines: 1}
    hr:
      '1': {secondary_action_fee: 0}
      '2': {any_inner_secondary: true}
      '3': {two_main_actions: true}
    engineering:
      '1': {pipeline_bonus: 1}
      '2': {pipeline_bonus: 2}
      '3': {barrels_per_pipeline: 2}
    refined_markets:
      '1': {refined_price_rise: 5}
      '2': {visits_all_markets: true}
      '3': {sells_any_colour: true}
    contracts_and_orders:
      '1': {fillings_per_year: 2}
      '2': {delivery_bonus: 10}
      '3': {orders_as_contracts: true}
    machines:
      '1':
        gift: {machines: 1}
        worker_runs_machine: true
      '2': {machine_phase_fee: 5}
      '3': {early_machine_phase: true}
scoring:
  barrels: {crude: 0, low: 10, mid: 20, high: 30}
  pipelines: {low: 0, mid: 20, high: 30}
  penalty: {rate: 5, offset: 3}
valuation:
  tile: {counts: attached_pipelines, rate: 1}
  deck: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
  drawn: 3
  cards:
    '1': {counts: barrels, rate: 1}
    '2': {counts: pipelines, rate: 1}
    '3': {counts: tanks, rate: 10}
    '4': {counts: top_upgrades, rate: 100}
    '5': {counts: attached_pipelines, rate: 1}
    '6': {counts: colour, rate: 1, colour: silver}
    '7': {counts: colour, rate: 1, colour: orange}
    '8': {counts: colour, rate: 1, colour: teal}
    '9': {counts: pipelines_of_grade, rate: 10, grade: low}
    '10': {counts: pipelines_of_grade, rate: 20, grade: mid}
    '11': {counts: pipelines_of_grade, rate: 30, grade: high}
    '12': {counts: contracts, rate: 1}
    '13': {counts: orders, rate: 1}
    '14': {counts: pipeline_kinds, rate: 5}
    '15': {counts: attached_pipeline_kinds, rate: 5}
    '16': {counts: deal_kinds, rate: 5}
