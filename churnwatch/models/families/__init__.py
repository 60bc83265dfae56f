"""The model families that settings can name. Their libraries are imported only to fit them."""

from churnwatch.models.families.bayes_net import BayesNet
from churnwatch.models.families.boosting import Boosting
from churnwatch.models.families.family import Family
from churnwatch.models.families.forest import Forest
from churnwatch.models.families.linear import Linear
from churnwatch.models.families.logistic import Logistic
from churnwatch.models.families.network import Network
from churnwatch.models.families.svm import Svm
from churnwatch.models.families.trees import C50, Cart, Chaid
from churnwatch.models.families.two_stage import TwoStage

FAMILIES: dict[str, type[Family]] = {
    "logistic": Logistic,
    "forest": Forest,
    "network": Network,
    "boosting": Boosting,
    "linear": Linear,
    "cart": Cart,
    "c50": C50,
    "chaid": Chaid,
    "two_stage": TwoStage,
    "bayes_net": BayesNet,
    "svm": Svm,
}
