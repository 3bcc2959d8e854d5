import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.blocks.placement import HeldShape, Place
from game.tummple.actions import ArrangeBase, BaseSpot, ChooseFirstPlayer, RollDie, parse_action
from tests.tummple.table import Table, refused, wide

figures = st.floats(-1e6, 1e6)
spots = st.builds(BaseSpot, figures, figures, figures)
actions = st.one_of(
    st.sampled_from([ChooseFirstPlayer(), RollDie()]),
    st.builds(ArrangeBase, spots, spots),
    st.builds(Place, st.sampled_from(HeldShape), figures, figures, figures, figures),
)


@given(actions)
def test_an_actions_text_reads_back_exactly(action):
    assert parse_action(str(action)) == action


def test_action_text_is_short_and_readable():
    assert str(wide(12.5, -0.0, 25.0, 90)) == "wide at 12.5,0,25 turned 90"
    assert str(ArrangeBase(BaseSpot(0, -25), BaseSpot(0, 25))) == "base at 0,-25 and 0,25"


def test_case_and_spaces_do_not_matter():
    assert parse_action("  Wide at 1, 2, 10  turned 15") == wide(1, 2, 10, 15)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "pass",
        "wide at 1,2",
        "purple at 0,0,10",
        "wide at nan,0,10",
        "wide at inf,0,10",
        "wide at 1e999,0,10",
        "wide at 0,0,10 turned 1e7",
        "base at 0,0",
    ],
)
def test_nonsense_is_no_action(text):
    with refused("not-an-action"):
        parse_action(text)


@pytest.mark.parametrize("figure", [math.nan, math.inf, -1e300])
def test_a_place_needs_real_figures(figure):
    with refused("not-an-action"):
        Table().check(wide(0, 0, 10, figure))
