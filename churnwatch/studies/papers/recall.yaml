# A 64-32-8 network, with and without dropout and SMOTE, chosen by recall.
paper: "Bank Churn Prediction Using a Neural Network Classifier"
signature: "e2662ed55b508366" # Churn_Modelling.csv
metrics: [recall, precision, f1, accuracy, roc_auc]
test_share: 0.2
validation_share: 0.2
chosen_by: recall

experiments:
  without SMOTE:
    shared: {family: network, parameters: {preset: recall}}
    variants: &networks
      SGD: {parameters: {optimiser: sgd, learning_rate: 0.01, dropout: 0}}
      SGD with dropout: {parameters: {optimiser: sgd, learning_rate: 0.01}}
      Adam: {parameters: {dropout: 0}}
      Adam with dropout: {}
  with SMOTE:
    shared: {family: network, parameters: {preset: recall}, training: {resampling: smote}}
    variants: *networks

claims:
  - text: SMOTE, Adam and dropout together have the best recall
    metric: recall
    winner: [with SMOTE, Adam with dropout]
    rivals:
      - [without SMOTE, SGD]
      - [without SMOTE, SGD with dropout]
      - [without SMOTE, Adam]
      - [without SMOTE, Adam with dropout]
      - [with SMOTE, SGD]
      - [with SMOTE, SGD with dropout]
      - [with SMOTE, Adam]
  - text: SMOTE raises recall
    metric: recall
    winner: [with SMOTE, Adam with dropout]
    rivals: [[without SMOTE, Adam with dropout]]
  - text: SMOTE ranks customers better
    metric: roc_auc
    winner: [with SMOTE, Adam with dropout]
    rivals: [[without SMOTE, Adam with dropout]]

remarks:
  - Flagging everyone has a recall of 1, so read it beside precision and ROC AUC.
  - SMOTE interpolates only amounts here. The paper's also interpolates dummy columns.
