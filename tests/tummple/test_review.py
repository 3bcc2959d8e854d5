"""The base is 120 by 100 mm, and a brick on its wide side 75 by 25 by 15."""

from dataclasses import replace

import pytest

from game.blocks.placement import HeldShape, Place
from game.core.review.review import Grade, grade_of
from game.core.steps import Step
from game.tummple.die import Face
from game.tummple.review.danger import dangers_in
from game.tummple.review.evaluation import Evaluator
from game.tummple.review.reviewer import TummpleReviewer
from tests.tummple.table import Table, config_with, upright, wide


def assessed(table, place):
    reviewer = TummpleReviewer(table.rules)
    step = Evaluator(table.rules, table.showing(place.shape)).evaluate_place(place).step
    assessment = reviewer.assess([step])
    return grade_of(assessment, reviewer.limits), assessment


def test_a_brick_let_go_past_its_support_is_a_mistake_and_the_better_place_is_not():
    table = Table(upright(55, 0, 10))
    edge_mm = table.structure.bodies[2].bounds[1][0]

    grade, assessment = assessed(table, upright(edge_mm + 3, 0, 85))

    assert grade.is_mistake
    assert assessment.why == "its weight is 3 mm past the brick below, and 1 brick comes off"
    assert assessment.loss == pytest.approx(1, abs=0.3)
    assert assessment.expected == (-1, 0)
    (better,) = assessment.better
    assert assessed(table, better)[0].is_nearly_best
    table.place(better)
    assert table.state.hands == (0, 0)


def test_a_brick_that_tips_a_whole_tower_is_a_blunder_blamed_on_their_common_weight():
    table = Table(upright(40, 0, 10), wide(48, 0, 85), wide(48, 0, 100), wide(48, 0, 115))
    edge_mm = table.structure.bodies[2].bounds[1][0]

    grade, assessment = assessed(table, wide(4 * (edge_mm + 2) - 3 * 48, 0, 130))

    assert grade is Grade.BLUNDER
    assert assessment.why.startswith(
        "the last brick was a trap: it puts the weight of 4 pieces 2 mm"
    )


def test_a_fall_that_the_rules_forgive_is_no_mistake_but_not_good_either():
    grade, assessment = assessed(Table(upright(10, 0, 10)), upright(25.5, 0, 85))

    assert grade is Grade.INACCURACY
    assert assessment.why.endswith("only by luck does no brick come off")


def test_one_brick_is_a_blunder_in_a_knockout():
    table = Table(upright(55, 0, 10), knockout_round=1, final_scores=(2, 2))

    grade, assessment = assessed(table, upright(70.5, 0, 85))

    assert grade is Grade.BLUNDER
    assert assessment.why.endswith("1 brick comes off, which loses the knockout")
    assert assessment.expected[0] < assessment.expected[1]


@pytest.mark.parametrize(("exact_seats", "is_risky"), [([], True), ([1], False)])
def test_a_place_that_barely_stands_is_a_mistake_only_if_the_hand_sways(exact_seats, is_risky):
    config = config_with(placing={"sway_mm": 4, "seats_without_sway": exact_seats})
    table = Table(upright(40, 0, 10), wide(48, 0, 85), wide(48, 0, 100), config=config)
    edge_mm = table.structure.bodies[2].bounds[1][0]

    grade, assessment = assessed(table, wide(3 * (edge_mm - 0.3) - 2 * 48, 0, 115))

    assert "only 0.9 mm to spare" in assessment.why or "only 1.0 mm to spare" in assessment.why
    assert grade.is_mistake is is_risky
    assert grade is not Grade.BEST


def test_a_place_that_leaves_a_trap_is_worth_more_than_one_that_does_not():
    table = Table(wide(0, 0, 10))
    evaluator = Evaluator(table.rules, table.showing("wide"))

    solid, trap = (evaluator.evaluate_place(wide(x, 0, 25)) for x in (0, 32))

    assert (solid.margin_mm, solid.trap_bricks) == (8, 0)
    assert (trap.margin_mm, trap.trap_bricks) == (pytest.approx(5.5, abs=0.3), 2)
    assert trap.cost < solid.cost
    assert trap.next_round[1] > trap.next_round[0] > 0
    assert trap.expected == (0, 0)


def test_a_trap_that_was_missed_is_named_and_the_better_place_sets_it():
    table = Table(upright(0, 0, 10), wide(0, 0, 85), wide(0, 0, 100, 90))
    _, assessment = assessed(table, wide(-20, 35, 10))

    assert assessment.why == "it stands firmly, but it misses a trap"
    assert "sets a trap" in assessment.better_words
    assert " away" not in assessment.better_words


def test_a_tump_that_could_have_gone_anywhere_is_good_but_not_best():
    grade, assessment = assessed(Table(), Place(HeldShape.WHITE, 0, 20, 10))
    assert (grade, assessment.loss) == (Grade.GOOD, 0)


def test_a_tump_is_a_lucky_roll_where_a_brick_would_tip_something():
    table = Table(upright(40, 0, 10), wide(48, 0, 85), seat=1)
    reviewer = TummpleReviewer(table.rules)

    white, brick = (
        reviewer.luck(Step(None, None, (), table.state, table.showing(face)))
        for face in ("white", "wide")
    )

    assert white.gains[1] > 0 > brick.gains[1]
    assert white.gains[0] == brick.gains[0] == 0
    assert white.why.startswith("rolls a white tump")


def test_faces_that_would_be_rolled_again_are_no_part_of_the_average():
    table = Table()
    state = replace(table.state, box=replace(table.state.box, white=0))

    assert dangers_in(table.rules, state) == dict.fromkeys(
        (Face.WIDE, Face.SMALL, Face.UPRIGHT, Face.CHOICE), 0
    )
