import itertools
import pickle
from dataclasses import asdict

import numpy as np
import pytest

from game.pipeline import actions as act
from game.pipeline.advice.calibration import Calibration, Prospect, Shortfall
from game.pipeline.bots.evaluation.inputs import Inputs, inputs_of
from game.pipeline.bots.evaluation.neural import NETWORK_FILE, Layers, activations, neural_evaluator
from game.pipeline.bots.levels import EXPERT, PlanningBot
from game.pipeline.bots.model.position import position_of
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.plans import options_from, plan_from, rest_of_plan, search_of
from game.pipeline.bots.search.rivals import after_rivals
from game.pipeline.names import PromptKind
from game.pipeline.scoring import score
from scripts.training import calibrating, fitting, self_play
from tests.pipeline.games import EVERY_UPGRADE, NOTHING_MUCH, PLENTY, QUICK_EXPERT, stored_game
from tests.pipeline.tables import Table, barrels, manager_for


def turn_of(table):
    return [str(step.action) for step in rest_of_plan(table.rules, table.state, EXPERT)]


def test_the_weights_are_small_and_hold_only_numbers():
    assert NETWORK_FILE.stat().st_size < 2_000_000
    with np.load(NETWORK_FILE, allow_pickle=False) as stored:
        assert all(np.isfinite(array).all() for array in stored.values())


def test_after_the_last_turn_the_learned_worth_is_the_score_of_the_rules():
    table = Table().give(oil="O2T1S0", lines="T9* O4", cash=77).at(3, 4).board(cards=(1, 3, 8))
    search = search_of(table.rules, table.state, EXPERT)

    (worth,) = search.appraise([position_of(search.view, table.state)])

    assert worth == pytest.approx(score(table.config, table.state, 0), abs=0.02)


def test_what_is_learned_of_one_colour_holds_for_the_others():
    table = Table().give(oil="O2T0T0", lines="T9* O4").at(2, 2)
    view, evaluator = TableView(table.config, table.state), neural_evaluator()
    by_colour, common = inputs_of(view, [position_of(view, table.state)])

    plain, turned, emptied = (
        evaluator.scaled_worths(Inputs(each, common), 9)
        for each in (by_colour, by_colour[:, [1, 2, 0]], by_colour[:, [2, 2, 2]])
    )

    assert turned == pytest.approx(plain, abs=1e-3)
    assert emptied != pytest.approx(plain, abs=0.1)


def test_the_expert_weighs_the_valuation_cards():
    def tanks_bought(cards):
        table = Table().give(cash=12).at(3, 4).board(cards=cards)
        return sum(text.startswith("tank ") for text in turn_of(table))

    assert tanks_bought(()) == 0
    assert tanks_bought((3,)) == 2  # Two cost $5 each, and the card pays $10.


def test_the_expert_sells_first_where_its_rival_is_about_to():
    """Market 1 pays $55 for silver and Market 2 $55 for orange, and there is a turn for each."""

    def first_market(rivals_oil):
        table = Table().give(oil="O3S3", cash=0).give(1, oil=rivals_oil, cash=0).at(3, 3).orders()
        for market, rows in (("market_1", "O3O2S2"), ("market_2", "O2"), ("market_3", "S3S2")):
            for row in barrels(rows):
                table.stock(market, row, [0, 1])
        return turn_of(table)[0]

    assert first_market("S3S3") == "visit market_1"
    assert first_market("O3O3") == "visit market_2"


def test_the_expert_weighs_idle_machines_in_this_turn_and_in_the_last():
    def weighs_idling(round_number, is_foreseen):
        table = Table().give(oil="T0T0", lines="T9*", cash=15).at(3, round_number)
        search = search_of(table.rules, table.state, EXPERT)
        position = position_of(search.view, table.state)
        options = search.next_turns([position])[0] if is_foreseen else options_from(search)
        return any(option.position.actions == (act.Pass(),) for option in options)

    assert weighs_idling(2, is_foreseen=False)
    assert not weighs_idling(2, is_foreseen=True)
    assert weighs_idling(4, is_foreseen=True)


def test_what_a_rival_is_foreseen_to_leave_is_what_the_rules_leave():
    game, checked = stored_game(), 0
    starts = [i + 1 for i, s in enumerate(game.steps) if type(s.move.action) is act.EndTurn]
    for start, stop in itertools.pairwise(starts):
        turn = [step for step in game.steps[start:stop] if step.seat is not None]
        actions = [step.move.action for step in turn]
        if any(isinstance(action, act.Buy) and action.row.grade for action in actions):
            continue
        view = TableView(game.setup.config, turn[0].before)
        foreseen = after_rivals(view, position_of(view, turn[0].before), actions)
        real = position_of(view, turn[-1].before)
        assert foreseen.markets.offers == real.markets.offers
        assert foreseen.orders.rows == real.orders.rows
        assert asdict(foreseen.supply) | {"machines": ()} == asdict(real.supply) | {"machines": ()}
        assert len(foreseen.supply.machines) == len(real.supply.machines)
        checked += 1
    assert checked > 25


def test_the_experts_choice_depends_on_the_position_alone():
    game = stored_game()
    state = next(s.before for s in game.steps if (s.before.year, s.before.round) == (3, 2))
    first = rest_of_plan(game.setup.rules(), state, QUICK_EXPERT)

    plan_from.cache_clear()

    copy = pickle.loads(pickle.dumps(state))
    assert rest_of_plan(game.setup.rules(), copy, QUICK_EXPERT) == first


@pytest.mark.parametrize(
    "changes",
    [
        NOTHING_MUCH,
        PLENTY | EVERY_UPGRADE,
        {"barrels_per_tank": 1, "refinement_markers": [25] * 9, "loan": {"penalties": 0}},
    ],
)
def test_the_expert_finishes_games_under_odd_house_rules(changes):
    manager = manager_for(["expert"] * 3, 0, "published", **changes | {"rounds_per_year": [1, 1]})
    bot = PlanningBot(QUICK_EXPERT)

    while manager.result is None:
        is_chance = manager.actor is None
        manager.play(
            manager.choices()[0] if is_chance else bot.choose(manager.rules, manager.state, None)
        )

    assert max(manager.result.scores) >= manager.rules.config.starting_cash


def test_the_expert_weighs_moving_one_of_the_suggested_tanks():
    table = Table().give(tanks=(0, 0, 0, 0))
    state = table.state._replace(stage=PromptKind.TANKS)

    options = options_from(search_of(table.rules, state, EXPERT))

    moved = [sum(map(abs, np.subtract(each.position.tanks, (2, 1, 1, 1)))) / 2 for each in options]
    assert moved == [0] + [1] * 12


def test_the_trainers_gradients_are_the_slopes_of_the_error():
    generator = np.random.default_rng(0)
    layers = Layers(*(layer.astype(float) for layer in neural_evaluator().layers))
    sizes = (5, 3, len(layers.colour_to_first)), (5, len(layers.common_to_first))
    inputs = Inputs(*map(generator.standard_normal, sizes))
    found = activations(layers, inputs)

    slopes = fitting.gradients(layers, inputs, found, found.output)

    for index, slope in enumerate(slopes):
        nudge = 1e-7 * generator.standard_normal(slope.shape)
        nudged = Layers(*(layer + nudge if n == index else layer for n, layer in enumerate(layers)))
        rise = (activations(nudged, inputs).output ** 2 - found.output**2).sum() / 2
        assert rise == pytest.approx((slope * nudge).sum(), rel=1e-2)


def test_training_on_a_game_lessens_its_errors():
    episodes = self_play.play_episodes(neural_evaluator(), 0)
    fitter = fitting.Fitter(fitting.untrained(episodes, np.random.default_rng(0)))

    def error():
        return (fitter.errors(episodes)[2] ** 2).mean()

    before = error()
    for _ in range(40):
        fitter.step(episodes, fitting.LEARNING_RATE)

    assert error() < before / 2


def test_the_calibration_that_made_some_games_is_found_again_from_them():
    true, generator = Calibration((3.0, 20.0, 12.0), 700), np.random.default_rng(0)
    seats = []
    for level in ("expert", "easy") * 3:
        expected, prospects, shortfalls = 1000, [], []
        for turns in range(18, -1, -1):
            blank = Prospect(0, turns, generator.uniform(300, 1200), 1)
            prospects.append(blank._replace(worth=expected - true.expected_score(blank)))
            searched = generator.uniform(0, 40) * (level != "expert")
            shortfalls.append(Shortfall(0, (searched,), prospects[-1].worth, 1))
            expected -= true.expected_loss(shortfalls[-1])
        seats.append(calibrating.JudgedSeat(level, prospects, shortfalls, expected))

    assert calibrating.fitted(seats) == true
