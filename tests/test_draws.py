"""The odds that are listed for a policy, against ones worked out on paper."""

import pytest

from ruledsl.engine.draws import odds_of


def test_a_later_draw_may_depend_on_an_earlier_one():
    assert odds_of(lambda draws: draws.below(1 + draws.below(2))) == {0: 0.75, 1: 0.25}


def test_each_subset_is_as_likely_as_another():
    assert odds_of(lambda draws: 0 in draws.subset(5, 2)) == pytest.approx({True: 0.4, False: 0.6})


def test_trying_again():
    def five_or_six(draws):
        return face if (face := 1 + draws.below(6)) > 4 else None

    odds = odds_of(lambda draws: draws.first_found(3, five_or_six))
    assert odds == pytest.approx({5: 19 / 54, 6: 19 / 54, None: 8 / 27})
