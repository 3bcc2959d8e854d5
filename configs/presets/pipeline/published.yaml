# The rules of the published game, where they differ from our rulebook.
variants:
  contracts_with_loan: true
  machines_block: pipeline
  pipeline_runs_once_per: action
  deliveries_pay_by: asked_grade
scoring:
  pipelines: {low: 10}
