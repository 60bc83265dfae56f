"""Two years of lists on a simulated bank with offers, and what the last six truly earn."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import pandas as pd

from benchmarks.retention_trials import BOOSTING, HORIZON, Campaign
from churnwatch.control.arms import LISTED, as_assignments, running_draws
from churnwatch.keys import KEY, PROBABILITY, VALUE
from churnwatch.retention.draws import followed_draws
from churnwatch.retention.learning import learn
from churnwatch.retention.plan import plan_calls
from churnwatch.retention.prospects import appraise, by_risk_and_value
from churnwatch.settings.retention import RetentionSettings
from churnwatch.simulation.offers import OFFERS, OfferBank
from churnwatch.training import train_model

MONTHS, COUNTED = 24, 6


@dataclass
class OfferCampaign(Campaign):
    model: object = None  # the churn model, which stays the same
    drawn_features: list = field(default_factory=list)
    lessons: list = field(default_factory=list)

    def assumed(self, scores, features):
        """The list without learning: by risk, value and the assumed save rate, with offers at random."""
        at_risk = (scores[PROBABILITY] * scores[VALUE]).to_numpy()
        return by_risk_and_value(at_risk, features, self.settings.save_rate, self.settings)

    def learning(self, scores, features):
        as_of = self.bank.as_of
        draws = followed_draws(self.assignments, self.leavers(), as_of, HORIZON)
        was_by_uplift = bool(self.lessons) and self.lessons[-1].by_uplift
        learned = learn(draws, self.features_of, self.settings, was_by_uplift=was_by_uplift)
        self.lessons.append(learned.lesson)
        running = running_draws(as_assignments(self.assignments), as_of, HORIZON)
        return appraise(
            scores, features, features.take, learned, running, self.settings, as_of=as_of, salt=self.salt
        )

    def all_knowing(self, scores, features):
        """The ceiling. It also knows who is drifting away, which no extract shows."""
        usual, costs = self.assumed(scores, features), pd.Series(self.settings.offer_costs)
        gains = self.bank.true_effects().mul(scores[VALUE], axis="index") - costs
        gains = gains[usual.chances.columns].where(usual.chances > 0)
        best = gains.eq(gains.max(axis="columns"), axis="index")
        return replace(usual, gains=gains.max(axis="columns").to_numpy(), chances=best.astype(float))

    def features_of(self, draws):
        wanted = pd.MultiIndex.from_frame(draws[["customer_id", "drawn_on"]])
        return pd.concat(self.drawn_features).loc[wanted].set_axis(draws.index)

    def list_calls(self, policy):
        as_of = self.bank.as_of
        extract, features = self.extract(as_of), self.features(as_of)
        features[PROBABILITY] = self.model.predict(features)
        scores = extract[[KEY]].assign(**{PROBABILITY: features[PROBABILITY], VALUE: self.values()})
        plan = plan_calls(
            *(scores[column] for column in (KEY, PROBABILITY, VALUE)),
            self.settings,
            as_of=as_of,
            horizon=HORIZON,
            salt=self.salt,
            assignments=self.assignments,
            prospects=policy(self, scores, features),
        )
        drawn = plan.assignments.set_axis(pd.Index(extract[KEY]).get_indexer(plan.assignments["customer_id"]))
        names = pd.MultiIndex.from_frame(drawn[["customer_id", "as_of"]])
        self.drawn_features.append(features.take(drawn.index).set_axis(names))
        self.assignments = pd.concat([self.assignments, drawn], ignore_index=True)
        return drawn[drawn["arm"] == LISTED]

    def earnings(self, listed):
        effects = self.bank.true_effects()
        kept = effects.to_numpy()[listed.index, effects.columns.get_indexer(listed["offer"])]
        return (kept * listed["value"] - listed["cost"]).sum()


def start_campaign(seed, customers, calls):
    campaign = OfferCampaign(OfferBank(customers, seed), RetentionSettings(capacity=calls, offers=OFFERS))
    campaign.salt = f"benchmark/{seed}"
    campaign.advance(9)
    campaign.model = train_model(campaign.labelled(1), BOOSTING)[0]
    return campaign


def run_campaign(start, policy, alike=False):
    """What the last lists earn, and the lesson that each list was made by."""
    campaign, earned = deepcopy(start, {id(start.model): start.model}), 0
    campaign.bank.alike = alike
    for month in range(MONTHS):
        listed = campaign.list_calls(policy)
        if month >= MONTHS - COUNTED:
            earned += campaign.earnings(listed)
        campaign.bank.make_offers(listed["customer_id"], listed["offer"])
        campaign.advance()
    return earned, campaign.lessons
