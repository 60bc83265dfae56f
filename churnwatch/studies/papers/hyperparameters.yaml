# A deep and a shallow network, over activations, batch sizes and optimisers.
paper: "Experimental Analysis of Hyperparameters for Deep Learning-Based Churn Prediction in the Banking
  Sector"
signature: "e2662ed55b508366" # Churn_Modelling.csv
metrics: [accuracy, recall, roc_auc]
test_share: 0.2

# The figures are those of tables 6 to 8.
experiments:
  activations, one layer:
    shared: {family: network, parameters: {preset: hyperparameters_shallow}}
    variants:
      sigmoid, then sigmoid: {parameters: {activations: [sigmoid], output: sigmoid}, published: {accuracy: 0.8385}}
      tanh, then tanh: {parameters: {activations: [tanh], output: tanh}, published: {accuracy: 0.798}}
      sigmoid, then tanh: {parameters: {activations: [sigmoid], output: tanh}, published: {accuracy: 0.7975}}
      tanh, then sigmoid: {parameters: {activations: [tanh], output: sigmoid}, published: {accuracy: 0.8125}}
      relu, then sigmoid: {parameters: {activations: [relu], output: sigmoid}, published: {accuracy: 0.8345}}
      relu, then tanh: {parameters: {activations: [relu], output: tanh}, published: {accuracy: 0.82}}
      relu, then relu: {parameters: {activations: [relu], output: relu}, published: {accuracy: 0.7975}}
      tanh, then relu: {parameters: {activations: [tanh], output: relu}, published: {accuracy: 0.79}}
      sigmoid, then relu: {parameters: {activations: [sigmoid], output: relu}, published: {accuracy: 0.7995}}
  activations, two layers:
    shared: {family: network, parameters: {preset: hyperparameters}}
    variants:
      sigmoid, then sigmoid: {parameters: {activations: [sigmoid], output: sigmoid}, published: {accuracy: 0.7975}}
      tanh, then tanh: {parameters: {activations: [tanh], output: tanh}, published: {accuracy: 0.798}}
      sigmoid, then tanh: {parameters: {activations: [sigmoid], output: tanh}, published: {accuracy: 0.835}}
      tanh, then sigmoid: {parameters: {activations: [tanh], output: sigmoid}, published: {accuracy: 0.8545}}
      relu, then sigmoid: {parameters: {activations: [relu], output: sigmoid}, published: {accuracy: 0.869}}
      relu, then tanh: {parameters: {activations: [relu], output: tanh}, published: {accuracy: 0.849}}
      relu, then relu: {parameters: {activations: [relu], output: relu}, published: {accuracy: 0.8475}}
      tanh, then relu: {parameters: {activations: [tanh], output: relu}, published: {accuracy: 0.8}}
      sigmoid, then relu: {parameters: {activations: [sigmoid], output: relu}, published: {accuracy: 0.8295}}
  batch size, one layer:
    shared: {family: network, parameters: {preset: hyperparameters_shallow}}
    variants:
      "3": {parameters: {batch_size: 3}, published: {accuracy: 0.843}}
      "7": {parameters: {batch_size: 7}, published: {accuracy: 0.8425}}
      "10": {parameters: {batch_size: 10}, published: {accuracy: 0.8405}}
      "12": {parameters: {batch_size: 12}, published: {accuracy: 0.84}}
      "15": {parameters: {batch_size: 15}, published: {accuracy: 0.8391}}
      "20": {parameters: {batch_size: 20}, published: {accuracy: 0.8395}}
      "25": {parameters: {batch_size: 25}, published: {accuracy: 0.8388}}
      "30": {parameters: {batch_size: 30}, published: {accuracy: 0.8385}}
      "35": {parameters: {batch_size: 35}, published: {accuracy: 0.838}}
      "40": {parameters: {batch_size: 40}, published: {accuracy: 0.831}}
      "50": {parameters: {batch_size: 50}, published: {accuracy: 0.829}}
      "70": {parameters: {batch_size: 70}, published: {accuracy: 0.822}}
      "90": {parameters: {batch_size: 90}, published: {accuracy: 0.803}}
      "110": {parameters: {batch_size: 110}, published: {accuracy: 0.8004}}
      "140": {parameters: {batch_size: 140}, published: {accuracy: 0.799}}
      "180": {parameters: {batch_size: 180}, published: {accuracy: 0.797}}
      "230": {parameters: {batch_size: 230}, published: {accuracy: 0.7975}}
  batch size, two layers:
    shared: {family: network, parameters: {preset: hyperparameters}}
    variants:
      "3": {parameters: {batch_size: 3}, published: {accuracy: 0.852}}
      "7": {parameters: {batch_size: 7}, published: {accuracy: 0.8575}}
      "10": {parameters: {batch_size: 10}, published: {accuracy: 0.849}}
      "12": {parameters: {batch_size: 12}, published: {accuracy: 0.8415}}
      "15": {parameters: {batch_size: 15}, published: {accuracy: 0.842}}
      "20": {parameters: {batch_size: 20}, published: {accuracy: 0.843}}
      "25": {parameters: {batch_size: 25}, published: {accuracy: 0.841}}
      "30": {parameters: {batch_size: 30}, published: {accuracy: 0.841}}
      "35": {parameters: {batch_size: 35}, published: {accuracy: 0.8435}}
      "40": {parameters: {batch_size: 40}, published: {accuracy: 0.842}}
      "50": {parameters: {batch_size: 50}, published: {accuracy: 0.8425}}
      "70": {parameters: {batch_size: 70}, published: {accuracy: 0.8445}}
      "90": {parameters: {batch_size: 90}, published: {accuracy: 0.838}}
      "110": {parameters: {batch_size: 110}, published: {accuracy: 0.8425}}
      "140": {parameters: {batch_size: 140}, published: {accuracy: 0.8515}}
      "180": {parameters: {batch_size: 180}, published: {accuracy: 0.838}}
      "230": {parameters: {batch_size: 230}, published: {accuracy: 0.8315}}
  # The paper gives no learning rates. These were Keras's own in 2019, when it took its data.
  optimiser, one layer:
    shared: {family: network, parameters: {preset: hyperparameters_shallow}}
    variants:
      sgd: {parameters: {optimiser: sgd, learning_rate: 0.01}, published: {accuracy: 0.7975}}
      adagrad: {parameters: {optimiser: adagrad, learning_rate: 0.01}, published: {accuracy: 0.7965}}
      adadelta: {parameters: {optimiser: adadelta, learning_rate: 1.0}, published: {accuracy: 0.842}}
      adamax: {parameters: {optimiser: adamax, learning_rate: 0.002}, published: {accuracy: 0.835}}
      adam: {parameters: {optimiser: adam, learning_rate: 0.001}, published: {accuracy: 0.8325}}
      rmsprop: {parameters: {optimiser: rmsprop, learning_rate: 0.001}, published: {accuracy: 0.845}}
  optimiser, two layers:
    shared: {family: network, parameters: {preset: hyperparameters}}
    variants:
      sgd: {parameters: {optimiser: sgd, learning_rate: 0.01}, published: {accuracy: 0.831}}
      adagrad: {parameters: {optimiser: adagrad, learning_rate: 0.01}, published: {accuracy: 0.8375}}
      adadelta: {parameters: {optimiser: adadelta, learning_rate: 1.0}, published: {accuracy: 0.8565}}
      adamax: {parameters: {optimiser: adamax, learning_rate: 0.002}, published: {accuracy: 0.8405}}
      adam: {parameters: {optimiser: adam, learning_rate: 0.001}, published: {accuracy: 0.845}}
      rmsprop: {parameters: {optimiser: rmsprop, learning_rate: 0.001}, published: {accuracy: 0.8645}}

claims:
  - text: ReLU with a sigmoid output is the best pair
    metric: accuracy
    winner: ["activations, two layers", "relu, then sigmoid"]
    rivals:
      - ["activations, two layers", "sigmoid, then sigmoid"]
      - ["activations, two layers", "tanh, then tanh"]
      - ["activations, two layers", "sigmoid, then tanh"]
      - ["activations, two layers", "tanh, then sigmoid"]
      - ["activations, two layers", "relu, then tanh"]
      - ["activations, two layers", "relu, then relu"]
      - ["activations, two layers", "tanh, then relu"]
      - ["activations, two layers", "sigmoid, then relu"]
  - text: RMSProp is the best optimiser
    metric: accuracy
    winner: ["optimiser, two layers", rmsprop]
    rivals:
      - ["optimiser, two layers", sgd]
      - ["optimiser, two layers", adagrad]
      - ["optimiser, two layers", adadelta]
      - ["optimiser, two layers", adamax]
      - ["optimiser, two layers", adam]
  - text: Two layers beat one
    metric: accuracy
    winner: ["activations, two layers", "relu, then sigmoid"]
    rivals: [["activations, one layer", "relu, then sigmoid"]]
  - text: For one layer, batches of 10 beat batches of 230
    metric: accuracy
    winner: ["batch size, one layer", "10"]
    rivals: [["batch size, one layer", "230"]]

remarks:
  - Each hidden layer has six units. Where they aren't varied, the networks use ReLU, a sigmoid output, Adam
    and batches of 10, for 100 epochs. The paper states none of these.
  - A tanh or ReLU output can fall below zero for every customer, where the loss has no gradient. That network
    stops learning, and scores what “nobody leaves” does.
