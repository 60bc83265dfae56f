# Five models on all columns, on clustered categories, and on selected columns.
paper: "Machine Learning to Develop Credit Card Customer Churn Prediction"
signature: "67da929abc930e9f" # BankChurners.csv
metrics: [accuracy, precision, recall, negative_predictive_value, f1, false_omission_rate, roc_auc]
test_share: 0.15
validation_share: 0.15
shown: [clusters, C5.0]

# The figures are for the test rows of tables 2, 3 and 5.
# The paper calls the negative predictive value its false omission rate.
experiments:
  all columns:
    variants:
      Bayesian network:
        family: bayes_net
        published: {accuracy: 0.941, precision: 0.865, recall: 0.79, negative_predictive_value: 0.955, f1: 0.826}
      C5.0:
        family: c50
        published: {accuracy: 0.964, precision: 0.914, recall: 0.88, negative_predictive_value: 0.974, f1: 0.897}
      CHAID:
        family: chaid
        published: {accuracy: 0.91, precision: 0.824, recall: 0.629, negative_predictive_value: 0.924, f1: 0.713}
      CART:
        family: cart
        published: {accuracy: 0.929, precision: 0.773, recall: 0.854, negative_predictive_value: 0.968, f1: 0.811}
      neural network:
        family: network
        parameters: {preset: cards}
        published: {accuracy: 0.919, precision: 0.854, recall: 0.655, negative_predictive_value: 0.929, f1: 0.742}
      SVM: {family: svm}
      random forest: {family: forest}
      logistic regression: {family: logistic}
      linear regression: {family: linear}
  clusters:
    shared: {training: {steps: [clusters]}}
    variants:
      Bayesian network:
        family: bayes_net
        published: {accuracy: 0.941, precision: 0.868, recall: 0.787, negative_predictive_value: 0.955, f1: 0.825}
      C5.0:
        family: c50
        published: {accuracy: 0.967, precision: 0.919, recall: 0.891, negative_predictive_value: 0.977, f1: 0.905}
      CHAID:
        family: chaid
        published: {accuracy: 0.91, precision: 0.824, recall: 0.629, negative_predictive_value: 0.924, f1: 0.713}
      CART:
        family: cart
        published: {accuracy: 0.929, precision: 0.773, recall: 0.854, negative_predictive_value: 0.968, f1: 0.811}
      neural network:
        family: network
        parameters: {preset: cards}
        published: {accuracy: 0.936, precision: 0.849, recall: 0.779, negative_predictive_value: 0.953, f1: 0.813}
      SVM: {family: svm}
      random forest: {family: forest}
      logistic regression: {family: logistic}
      linear regression: {family: linear}
  selected columns:
    shared: {training: {steps: [select]}}
    variants:
      Bayesian network:
        family: bayes_net
        published: {accuracy: 0.93, precision: 0.855, recall: 0.73, negative_predictive_value: 0.943, f1: 0.788}
      C5.0:
        family: c50
        published: {accuracy: 0.94, precision: 0.813, recall: 0.861, negative_predictive_value: 0.97, f1: 0.836}
      CHAID:
        family: chaid
        published: {accuracy: 0.905, precision: 0.838, recall: 0.581, negative_predictive_value: 0.915, f1: 0.686}
      CART:
        family: cart
        published: {accuracy: 0.937, precision: 0.816, recall: 0.831, negative_predictive_value: 0.963, f1: 0.824}
      neural network:
        family: network
        parameters: {preset: cards}
        published: {accuracy: 0.926, precision: 0.839, recall: 0.723, negative_predictive_value: 0.942, f1: 0.777}
      SVM: {family: svm}
      random forest: {family: forest}
      logistic regression: {family: logistic}
      linear regression: {family: linear}

claims:
  - text: On clusters, C5.0 is the best of the five with published figures
    metric: accuracy
    winner: [clusters, C5.0]
    rivals:
      - [clusters, Bayesian network]
      - [clusters, CHAID]
      - [clusters, CART]
      - [clusters, neural network]
  - text: C5.0 beats the random forest
    metric: accuracy
    winner: [clusters, C5.0]
    rivals: [[clusters, random forest]]
  - text: Clustering helps C5.0
    metric: accuracy
    winner: [clusters, C5.0]
    rivals: [[all columns, C5.0]]
  - text: Selecting columns hurts C5.0
    metric: accuracy
    winner: [all columns, C5.0]
    rivals: [[selected columns, C5.0]]

remarks:
  - What the paper calls the false omission rate is the negative predictive value. Both are given here.
  - As in the paper, the validation rows are set aside and choose nothing.
