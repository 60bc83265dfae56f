# Training. `dvc repro` gives a candidate with metrics and plots; it never promotes and never sends mail.
# snapshot and macro always run, and write the same bytes when nothing has changed.
vars:
  # data/bin links to the installed command, for shells that don't have it on their PATH.
  - stage: env PATH="data/bin:$PATH" churnwatch stage

stages:
  snapshot:
    cmd: ${stage} snapshot
    always_changed: true
    outs:
      - data/pipeline/snapshot.json
      - data/pipeline/code
  rollup:
    cmd: ${stage} rollup
    deps:
      - data/pipeline/code/rollup
      - data/pipeline/snapshot.json
    params: [tables, input, labels.horizon_months]
    outs:
      - data/pipeline/rollup.json
  validate:
    cmd: ${stage} validate
    deps:
      - data/pipeline/code/validate
      - data/pipeline/snapshot.json
      - data/pipeline/rollup.json
    params: [columns, input, labels, validation, history.extracts, features.trend_months]
    outs:
      - data/pipeline/validated.json
  macro:
    cmd: ${stage} macro
    always_changed: true
    deps:
      - data/pipeline/snapshot.json
    params: [macro]
    outs:
      - data/pipeline/macro.parquet
  features:
    cmd: ${stage} features
    deps:
      - data/pipeline/code/features
      - data/pipeline/rollup.json
      - data/pipeline/validated.json
      - data/pipeline/macro.parquet
    params:
      - columns
      - input
      - labels
      - features
      - macro
      - history.reserved_share
      - history.extracts
      - history.half_life
      - history.max_rows
      - retention.value_column
    outs:
      - data/pipeline/training
  train:
    cmd: ${stage} train
    deps:
      - data/pipeline/code/train
      - data/pipeline/training/table.parquet
      - data/pipeline/training/spec.json
    params: [training]
    outs:
      - data/pipeline/candidate
  evaluate:
    cmd: ${stage} evaluate
    deps:
      - data/pipeline/code/evaluate
      - data/pipeline/training/table.parquet
      - data/pipeline/candidate
    params:
      - columns
      - training
      - history.backtests
      - labels.horizon_months
      - retention.value_column
      - retention.base_value
      - retention.margin
      - retention.lifetime_years
      - retention.discount_rate
      - retention.save_rate
      - retention.contact_cost
    outs:
      - data/pipeline/evaluation.json
      - data/pipeline/plots
    metrics:
      - data/pipeline/metrics.json

plots:
  - data/pipeline/plots/roc.json: {x: false_positive_rate, y: true_positive_rate, title: ROC curve}
  - data/pipeline/plots/precision_recall.json: {x: recall, y: precision, title: Precision and recall}
  - data/pipeline/plots/gains.json: {x: share_called, y: share_of_churners, title: Churners found}
  - data/pipeline/plots/calibration.json: {x: predicted, y: observed, title: Calibration}
  - data/pipeline/plots/profit.json:
      x: share_called
      y: [by_gain, by_probability, at_random]
      title: Profit for each 1,000 customers
  - data/pipeline/plots/importance.json:
      x: importance
      y: feature
      template: bar_horizontal_sorted
      title: Feature importance
