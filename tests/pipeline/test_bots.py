import pickle
import random
from dataclasses import replace

import pytest

from game.core.host import Host
from game.pipeline import actions as act
from game.pipeline.advice.hint import hint
from game.pipeline.bots.evaluation.features import features_of
from game.pipeline.bots.evaluation.linear import linear_evaluator
from game.pipeline.bots.levels import EASY, HARD, MEDIUM, PlanningBot
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.model.layout import Layout
from game.pipeline.bots.model.position import position_of
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.plans import options_from, plan_from, rest_of_plan, steps_of
from game.pipeline.bots.search.turns import Search, Skill
from game.pipeline.game import GAME
from game.pipeline.names import PromptKind
from game.pipeline.network import Network
from game.pipeline.scoring import score
from game.pipeline.state import Turn
from tests.pipeline.games import (
    EVERY_UPGRADE,
    NOTHING_MUCH,
    PLENTY,
    QUICK_EXPERT,
    played,
    stored_game,
    watched_steps,
)
from tests.pipeline.tables import Table, manager_for
from tests.pipeline.test_actions import walled_courtyard
from tests.pipeline.test_network import NETWORKS


def test_easy_buys_refines_and_sells_and_ends_well_ahead_of_passing():
    """The benchmark measures each level's strength."""
    manager = played("easy medium", 0)
    kinds = {type(step.move.action) for step in manager.steps if step.seat == 0}

    assert {act.Buy, act.Refine, act.Sell} <= kinds
    assert manager.result.scores[0] > 2 * manager.rules.config.starting_cash


@pytest.mark.parametrize(("cash", "lines"), [(0, "T4"), (0, ""), (5, "T4"), (9, "T2")])
def test_easy_borrows_or_saves_and_is_soon_refining(cash, lines):
    table = Table().give(cash=cash, lines=lines).at(1, 2)

    for _ in range(6):
        *turn, _ = rest_of_plan(table.rules, table.state, EASY)
        if any(isinstance(step.action, act.Refine) for step in turn):
            return
        assert turn[0].action != act.Pass()
        table.state = table.rules.after(*turn[-1])._replace(turn=Turn(0))
    pytest.fail("It has refined nothing.")


@pytest.mark.parametrize("skill", [EASY, MEDIUM])
def test_a_bot_with_no_look_ahead_takes_no_contract_that_it_cannot_make(skill):
    """The valuation cards pay for each contract held, which tempts it to take a mid one too."""
    table = Table().give(cash=0, lines="T4 O4 S4", penalties=9).at(1, 3).board(cards=(12, 16))

    *_, (end, _) = rest_of_plan(table.rules, table.state, skill)

    assert ["".join(contract.asks) for contract in end.player.contracts] == ["S1T1"]


def test_medium_keeps_the_cash_that_its_machine_needs():
    table = (
        Table().give(cash=21, lines="T9*", oil="", penalties=2).at(2, 3).board(displays=((),) * 6)
    )

    *_, (end, _) = rest_of_plan(table.rules, table.state, MEDIUM)

    assert end.player.barrels[2] or end.player.cash >= 15


def test_hard_plays_the_last_year_of_a_stored_game_as_it_did():
    game = stored_game()
    rules = game.setup.rules()
    bot = PlanningBot(replace(HARD, beam=8, position_budget=1200))  # As it was when it played.

    for step in game.steps:
        if step.seat == 1 and step.before.year == 3:
            assert bot.choose(rules, step.before, random.Random()) == step.move.action


def test_a_bot_that_has_planned_nothing_chooses_as_it_did_in_the_game():
    manager = played("easy medium", 0)
    for step in [step for step in manager.steps if step.seat == 1][::9]:
        plan_from.cache_clear()
        rules, state = manager.setup.rules(), pickle.loads(pickle.dumps(step.before))
        assert GAME.bots["medium"]().choose(rules, state, random.Random()) == step.move.action


def test_the_searchs_layouts_have_the_pipelines_of_the_rules():
    def lines(layout):
        return sorted(
            (sorted(line.segments), code)
            for line, code in zip(layout.lines.values(), layout.codes.values(), strict=True)
        )

    for network in NETWORKS[:100]:
        layout = Layout.of(Network(network.tiles[:1]), longest=4)
        for tile, place in network.tiles[1:]:
            layout = layout.with_tile(tile, layout.packed(place.cells[0]), place.turns)
        for cell in network.machines:
            layout = layout.with_machine(layout.packed(cell))
        assert lines(layout) == lines(Layout.of(network, longest=4))


def test_the_turns_that_a_bot_considers_after_random_play_are_legal_and_score_as_it_expects():
    skill, checked = Skill(TileBudget(2, 1), second_action_tries=9), 0
    starts = [
        (r, s.before)
        for r, s in watched_steps()
        if s.before.stage in (PromptKind.TURN, PromptKind.GIFTS)
    ]
    for rules, state in starts[::83]:
        view = TableView(rules.config, state)
        for option in options_from(Search(view, skill, linear_evaluator()))[::7]:
            steps = steps_of(rules, state, option.position.actions)
            for before, action in steps:
                rules.check(before, action)
            end = steps[-1].state
            assert option.position.cash == end.player.cash
            if not any(contract.is_due for contract in end.player.contracts):
                assert features_of(view, [option.position])[0, 0] == score(
                    rules.config, end, end.turn.seat
                )
            checked += 1
    assert checked > 75


def test_a_bot_takes_over_at_any_prompt_and_finishes_the_turn():
    for rules, step in watched_steps()[::131]:
        state = step.before
        while step.seat is not None:
            action = PlanningBot(MEDIUM).choose(rules, state, random.Random())
            rules.check(state, action)
            if isinstance(action, act.EndTurn | act.PlaceTanks):
                break
            state = rules.after(state, action)


def test_a_bot_copes_with_a_network_that_is_walled_in():
    table = Table().give(network=walled_courtyard(4), cash=200)
    view = TableView(table.config, table.state)

    for option in options_from(Search(view, MEDIUM, linear_evaluator())):
        for before, action in steps_of(table.rules, table.state, option.position.actions):
            assert table.rules.refusal(before, action) is None
    assert position_of(view, table.state).network.layout.machines


@pytest.mark.parametrize(
    "changes",
    [
        NOTHING_MUCH,
        PLENTY | EVERY_UPGRADE,
        {"barrels_per_tank": 1, "refinement_markers": [25] * 9, "loan": {"penalties": 0}},
        {"rounds_per_year": [10, 10, 3, 2], "government": {"tile_prices": [30, 0]}},
    ],
)
def test_bots_finish_games_under_odd_house_rules(changes):
    manager = manager_for(["easy", "medium"], 0, "published", **changes)

    Host(manager).play_on()

    assert max(manager.result.scores) >= manager.rules.config.starting_cash


def test_a_bot_follows_the_prices_of_the_configuration():
    table = Table(markets={"market_2": {"O2": {"prices": [300]}}}).give(oil="O2O2").at(3, 4)

    action = PlanningBot(MEDIUM).choose(table.rules, table.state, random.Random())

    assert str(action) == "visit market_2"


def test_a_hint_is_the_experts_choice_with_a_one_line_reason(monkeypatch):
    monkeypatch.setattr("game.pipeline.advice.hint.EXPERT", QUICK_EXPERT)
    manager = played("easy medium", 0)
    turns = (s.before for s in manager.steps if s.seat == 1 and s.before.round == 1)
    for start in {state.year: state for state in reversed(list(turns))}.values():
        for state, planned in rest_of_plan(manager.rules, start, QUICK_EXPERT):
            action, reason = hint(manager.rules, state)
            assert action == planned
            assert reason.endswith(".")
            assert len(reason) < 200


def test_a_hint_says_what_a_visit_is_for():
    table = Table().give(oil="O3", cash=0).at(3, 4)

    assert hint(table.rules, table.state)[1] == "Go to Market 2 to sell 1 high orange for $55."


def test_a_hint_helps_in_the_middle_of_what_somebody_else_began():
    last_of_each_kind = {
        type(step.move.action): (rules, step.before)
        for rules, step in watched_steps()
        if step.before.year == 3 and step.before.round == 4
    }
    for rules, state in last_of_each_kind.values():
        action, reason = hint(rules, state)
        assert rules.refusal(state, action) is None
        assert reason.endswith(".")


def test_a_bot_buys_the_refined_barrel_that_an_order_lacks():
    table = Table().give(oil="O2O2", cash=50).orders("O2O2S1").stock("market_1", "S1", [0])
    table.at(3, 4).board(cards=(13,))

    while (action := PlanningBot(MEDIUM).choose(table.rules, table.state, None)) != act.EndTurn(0):
        table.play(str(action))

    assert len(table.me.orders) == 1


def test_a_bot_that_tops_up_an_order_pays_the_price_rise_of_refined_markets():
    table = Table().give(oil="O2O2", cash=50, levels={"refined_markets": 1})
    table.orders("O2O2S1").stock("market_1", "S1", [0])
    options = options_from(Search(TableView(table.config, table.state), MEDIUM, linear_evaluator()))
    turn = "visit market_1; buy market_1 S1 0; done; fill order 0,0 with O2O2S1"

    cash = {"; ".join(map(str, each.position.actions)): each.position.cash for each in options}

    assert cash[turn] == 50 - (30 + 5) + (45 + 45 + 30)


def turns_considered(table):
    search = Search(TableView(table.config, table.state), MEDIUM, linear_evaluator())
    return ["; ".join(map(str, option.position.actions)) for option in options_from(search)]


def test_a_bot_tops_up_an_order_with_two_barrels():
    table = Table().give(oil="O2", cash=60).orders("O2S1S1").stock("market_1", "S1", [0, 1])

    assert any("fill order 0,0" in turn for turn in turns_considered(table))


def test_a_bot_completes_a_contract_before_it_begins_one_that_it_cannot():
    table = Table().give(oil="T1", contracts="T1T1 T1").orders()

    assert all(turn.startswith("deliver T1 to 1,0") for turn in turns_considered(table))


@pytest.mark.parametrize(("cash", "most"), [(19, 0), (39, 1), (40, 2)])
def test_a_bot_considers_as_many_upgrades_as_it_can_pay_for(cash, most):
    turns = turns_considered(Table().give(cash=cash))

    assert max(turn.count("upgrade ") for turn in turns) == most


def test_easy_does_not_end_a_game_passing_with_crude_that_it_cannot_pay_to_refine():
    """In this game it has $9 and a machine with three turns left, and is tempted by a tile."""
    steps = [step for step in played("easy medium", 1000008).steps if step.seat == 0]

    last_two = [s.move.action for s in steps if (s.before.year, s.before.round) >= (3, 3)]

    assert any(isinstance(action, act.Refine) for action in last_two)
