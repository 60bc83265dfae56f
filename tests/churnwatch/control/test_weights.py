from datetime import date

import pandas as pd
import pytest

from churnwatch.control.weights import call_weights

KEYS = pd.Series(["001", "002", "003"])


def drawn(day, share=0.1, as_of=None):
    return pd.DataFrame({"customer_id": ["1", "2"], "arm": ["listed", "held back"]}).assign(
        as_of=as_of or day, drawn_on=day, control_share=share, probability=0.5, value=100.0, cost=10.0
    )


def weights(*assignments):
    return call_weights(KEYS, date(2026, 6, 30), pd.concat(assignments), 6).tolist()


@pytest.mark.parametrize("day", ["2026-01-31", "2026-06-30", "2026-11-30"])
def test_the_held_back_stand_in_wherever_a_call_could_change_the_label(day):
    assert weights(drawn(day)) == [0, 10, 1]


@pytest.mark.parametrize("day", ["2025-12-31", "2026-12-31"])
def test_draws_outside_the_window_change_nothing(day):
    assert weights(drawn(day)) == [1, 1, 1]


def test_a_repeat_listing_is_not_a_second_draw():
    assert weights(drawn("2026-03-31"), drawn("2026-03-31", as_of="2026-06-30")) == [0, 10, 1]


def test_being_held_back_later_does_not_undo_an_earlier_call():
    assert weights(drawn("2026-01-31")[:1], drawn("2026-07-31").assign(arm="held back")) == [0, 10, 1]


def test_with_nobody_to_stand_in_the_listed_stay_in_the_data():
    assert weights(drawn("2026-06-30", share=0)[:1]) == [1, 1, 1]
    assert call_weights(KEYS, date(2026, 6, 30), None, 6).tolist() == [1, 1, 1]
