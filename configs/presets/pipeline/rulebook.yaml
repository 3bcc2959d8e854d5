# The rules as our rulebook has them. This is the default.
variants:
  contracts_with_loan: false
  machines_block: tile
  pipeline_runs_once_per: turn
  deliveries_pay_by: own_grade
scoring:
  pipelines: {low: 0}
