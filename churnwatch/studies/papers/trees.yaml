# Decision trees and their ensembles, on ratio features.
paper: "Bank Customer Churn Analysis Based on Decision Trees"
signature: "6b1c2f400688fd94" # Kaggle Playground S4E1
metrics: [roc_auc, accuracy, f1, precision, recall]
test_share: 0.2
most_rows: 200000
shown: [CART, "gini, post-pruned"]

ratios:
  - {name: products if active, above: [active, products]}
  - {name: credit score times balance to income, above: ["creditscore, credit score", balance], below: [salary income]}
  - {name: balance to income, above: [balance], below: [salary income]}
  - {name: tenure to age, above: [tenure], below: [age]}

experiments:
  CART:
    shared: {family: cart}
    variants:
      gini, unpruned: {parameters: {criterion: gini, pruning: none}}
      gini, pre-pruned: {parameters: {criterion: gini, pruning: pre}}
      gini, post-pruned: {parameters: {criterion: gini, pruning: post}}
      entropy, unpruned: {parameters: {criterion: entropy, pruning: none}}
      entropy, pre-pruned: {parameters: {criterion: entropy, pruning: pre}}
      entropy, post-pruned: {parameters: {criterion: entropy, pruning: post}}
  ensembles:
    variants:
      random forest: {family: forest}
      gradient boosting: {family: boosting}
      two-stage serial: {family: two_stage}
  inputs to boosting:
    shared: {family: boosting}
    variants:
      without the ratios: {without: "ratio:"}
      hybrid selection: {training: {steps: [hybrid_select]}}
      over- and undersampling: {training: {resampling: combined}}

claims:
  - text: Pruning helps
    metric: roc_auc
    winner: [CART, "gini, post-pruned"]
    rivals: [[CART, "gini, unpruned"]]
  - text: The two-stage model beats the single ones
    metric: roc_auc
    winner: [ensembles, two-stage serial]
    rivals: [[ensembles, gradient boosting], [ensembles, random forest]]
  - text: Hybrid selection helps
    metric: roc_auc
    winner: [inputs to boosting, hybrid selection]
    rivals: [[ensembles, gradient boosting]]
  - text: Combined sampling helps
    metric: f1
    winner: [inputs to boosting, over- and undersampling]
    rivals: [[ensembles, gradient boosting]]
  - text: The ratios help
    metric: roc_auc
    winner: [ensembles, gradient boosting]
    rivals: [[inputs to boosting, without the ratios]]

remarks:
  - The paper names its ratios and gives no formulas; these follow the names. Its surname features are left
    out, since they stand in for ethnicity.
  - Trees are pruned on training rows. The paper prunes on the test rows.
