# Logistic regression, a forest and a network after SMOTE, with the economy's change since joining.
paper: "Comparative Analysis of Machine Learning Models for Customer Churn Prediction in the U.S. Banking and
  Financial Services: Economic Impact and Industry-Specific Insights (Owolabi et al., 2024)"
signature: "6b1c2f400688fd94" # Kaggle Playground S4E1
metrics: [accuracy, roc_auc, f1, precision, recall]
test_share: 0.2
most_rows: 200000
uses_macro: true

# The figures are those of table 1.
experiments:
  models:
    shared: {training: {resampling: smote}}
    variants:
      logistic regression:
        family: logistic
        grid: &penalties
          - {penalty: l1, strength: 0.1}
          - {penalty: l1, strength: 10}
          - {penalty: l1, strength: 100}
          - {penalty: l2, strength: 0.1}
          - {penalty: l2, strength: 10}
          - {penalty: l2, strength: 100}
        published: {accuracy: 0.73, roc_auc: 0.80, f1: 0.53, precision: 0.42, recall: 0.73}
      random forest:
        family: forest
        parameters: &forest {trees: 100, depth: 100, min_leaf: 1}
        published: {accuracy: 0.78, roc_auc: 0.82, f1: 0.56, precision: 0.48, recall: 0.68}
      neural network:
        family: network
        parameters: {preset: macro}
        published: {accuracy: 0.73, roc_auc: 0.79, f1: 0.53, precision: 0.42, recall: 0.73}
  without macro features:
    shared: {training: {resampling: smote}, without: "macro:"}
    variants:
      logistic regression: {family: logistic, grid: *penalties}
      random forest: {family: forest, parameters: *forest}
      neural network: {family: network, parameters: {preset: macro}}
  imbalance, for logistic regression:
    shared: {family: logistic}
    variants:
      untreated: {}
      SMOTE: {training: {resampling: smote}}
      ADASYN: {training: {resampling: adasyn}}
      class weights: {training: {class_weights: true}}
      tuned threshold: {tuned_threshold: true}

claims:
  - text: The forest is the most accurate
    metric: accuracy
    winner: [models, random forest]
    rivals: [[models, logistic regression], [models, neural network]]
  - text: The forest ranks customers best
    metric: roc_auc
    winner: [models, random forest]
    rivals: [[models, logistic regression], [models, neural network]]
  - text: Macro features help the logistic regression
    metric: roc_auc
    winner: [models, logistic regression]
    rivals: [[without macro features, logistic regression]]
  - text: Macro features help the random forest
    metric: roc_auc
    winner: [models, random forest]
    rivals: [[without macro features, random forest]]
  - text: Macro features help the neural network
    metric: roc_auc
    winner: [models, neural network]
    rivals: [[without macro features, neural network]]
  - text: SMOTE beats a tuned threshold
    metric: f1
    winner: ["imbalance, for logistic regression", SMOTE]
    rivals: [["imbalance, for logistic regression", tuned threshold]]

remarks:
  - A macro feature is a series' change from a customer's joining to the extract's date. The paper measures it
    to the end of the relationship, which gives the label away. In a single extract, these features can only
    recode tenure.
