"""Holds the bots' own model of the rules to the real ones, under random house rules."""

import functools
import random
import typing
from dataclasses import asdict, astuple

import pytest

from game.core.chance import Chance
from game.pipeline import events as ev
from game.pipeline import needs
from game.pipeline.bots.evaluation.features import features_of
from game.pipeline.bots.evaluation.linear import linear_evaluator
from game.pipeline.bots.evaluation.scores import final_score
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.model.layout import spot_of
from game.pipeline.bots.model.position import position_of, turns_left, turns_left_in_year
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.plans import options_from, steps_of
from game.pipeline.bots.search.turns import Search, Skill
from game.pipeline.names import QUADRANTS, PromptKind, Space, Upgrade
from game.pipeline.oil import HIGH
from game.pipeline.rules import PipelineRules
from game.pipeline.scoring import score
from game.pipeline.state import Turn
from game.pipeline.values import rated_pipelines, reach
from tests.pipeline.tables import config_with

SKILL = Skill(TileBudget(2, 1), second_action_tries=3)
SEEDS = range(7)
EFFECTS = {
    "secondary_action_fee": [0, 3],
    "any_inner_secondary": [True],
    "two_main_actions": [True],
    "pipeline_bonus": [1, 3],
    "barrels_per_pipeline": [2, 3],
    "refined_price_rise": [5, 12],
    "visits_all_markets": [True],
    "sells_any_colour": [True, False],
    "fillings_per_year": [2, 3],
    "delivery_bonus": [10],
    "orders_as_contracts": [True],
    "worker_runs_machine": [True],
    "machine_phase_fee": [0, 5],
    "early_machine_phase": [True],
    "gift": [{"government_tiles": 2}, {"shop_tiles": 1, "tanks": 2}, {"machines": 1}],
    "yearly": [{"government_tiles": 1}, {"tanks": 1, "machines": 1}, {"shop_tiles": 2}],
}


def random_house_rules(generator):
    """Short, rich games, in which any upgrade card may have any effect."""
    pick, number = generator.choice, generator.randint

    def deals():
        barrels = [f"{colour}{grade}" for colour in "TOS" for grade in (1, 1, 2, 3)]
        return ["".join(generator.choices(barrels, k=number(1, 3))) for _ in range(8)]

    def card():
        return {name: pick(EFFECTS[name]) for name in generator.sample(list(EFFECTS), 3)}

    return {
        "rounds_per_year": [number(2, 3) for _ in range(number(2, 3))],
        "starting_cash": pick([30, 100, 300]),
        "barrels_per_tank": number(1, 3),
        "secondary_action_fee": number(0, 12),
        "machine_phase_fee": number(0, 20),
        "refinement_markers": [number(1, 3) for _ in range(9)],
        "variants": {
            "contracts_with_loan": pick([True, False]),
            "machines_block": pick(["tile", "pipeline"]),
            "pipeline_runs_once_per": pick(["turn", "action"]),
            "deliveries_pay_by": pick(["own_grade", "asked_grade"]),
        },
        "markets": {"spaces_per_price": number(2, 3), "crude_added_yearly": number(0, 4)},
        "shops": {
            "machines": {"prices": [number(0, 20), number(0, 40)]},
            "tanks": {"prices": [number(0, 20), number(0, 20)]},
            "tile_prices": {number(1, 3): number(0, 20)},
        },
        "government": {
            "tile_prices": [number(0, 30) for _ in range(number(1, 4))],
            "most_open": sorted(number(0, 4) for _ in range(3)),
        },
        "contracts": {"stacked": number(0, 2), "tiles": {"low": deals(), "mid": deals()}},
        "orders": {"tiles": {"small": deals(), "medium": deals()}},
        "loan": {"cash": number(0, 40), "penalties": number(0, 2)},
        "upgrades": {
            "price": number(0, 15),
            "most_per_action": number(1, 3),
            "cards_per_level": [number(1, 3), number(0, 2), 1],
            "drawn": number(4, 7),
            "levels": {upgrade: {level: card() for level in (1, 2, 3)} for upgrade in Upgrade},
        },
        "valuation": {"drawn": number(0, 6)},
    }


def pipelines_of(position):
    layout = position.network.layout
    lines = zip(layout.lines.values(), position.network.shapes, strict=True)
    return sorted(
        (
            line.colour,
            spot_of(layout.origin, min(line.segments)),
            len(line.segments),
            shape.is_attached,
        )
        for line, shape in lines
    )


def holdings(position):
    """All that only the player's own actions change."""
    names = ["cash", "oil", "tanks", "perks", "upgrades", "orders_filled", "penalties"]
    return {name: getattr(position, name) for name in names} | {
        "pipes": pipelines_of(position),
        "contracts": list(map(astuple, position.contracts)),
    }


def shared(position):
    supply = position.supply
    return asdict(supply) | {
        "markets": position.markets.offers,
        "orders": position.orders.rows,
        "open_quadrants": set(supply.open_quadrants),
        # It only stops gifts from opening one, so it means nothing once all are open.
        "opened_this_year": supply.opened_this_year or len(supply.open_quadrants) == len(QUADRANTS),
    }


def work_done(position):
    """The model has one space for the worker's runs, on a tile or on a machine."""
    spaces = [Space.OWN_TILE if each is Space.OWN_MACHINE else each for each in position.worked]
    return position.spent, spaces


def after_chance(rules, state):
    while rules.actor(state) is None and not state.result:
        (action,) = rules.choices(state)
        outcome = rules.resolve(state, action, Chance(state.year))
        state = rules.advance(state, rules.judge(state, action, outcome))
    return state


def check_turn(rules, view, start, option):
    """Plays a turn that the model proposes, and compares all that the model says of it."""
    steps = steps_of(rules, start, option.ending.actions)
    for state, action in steps:
        rules.check(state, action)
    end = steps[-1].state
    real = position_of(view, end)

    assert (
        turns_left_in_year(view, option.ending)
        == needs.turns_left(rules.config, end, end.turn.seat) + 1
    )
    assert holdings(option.ending) == holdings(real)
    assert shared(option.ending) == shared(real)
    assert work_done(option.ending) == work_done(real)
    assert sorted((p.colour, p.reach) for p in option.ending.network.all.pipelines) == sorted(
        (rated.pipeline.colour.number, reaches)
        for rated in rated_pipelines(rules.config, end, end.turn.seat)
        for costs in [end.board.costs[rated.pipeline.colour.number]]
        for reaches in [tuple(reach(costs, rated.value, grade) for grade in range(HIGH))]
        if reaches != tuple(range(HIGH))
    )
    is_last = (end.year, end.round) == (rules.config.years, rules.config.rounds_per_year[-1])
    if is_last or not any(contract.is_due for contract in end.player.contracts):
        assert features_of(view, [option.position])[0, 0] == score(rules.config, end, end.turn.seat)
        assert final_score(view, option.position) == score(rules.config, end, end.turn.seat)
    return steps


def check_refresh(rules, view, option, end):
    """The model's next year, against a refresh that follows the turn at once."""
    seats = tuple(range(len(end.players)))
    state = after_chance(rules, end._replace(stage=PromptKind.REFRESH, next_order=seats))
    state = state._replace(turn=Turn(end.turn.seat))
    real, unseen = position_of(TableView(rules.config, state), state), {"tiles": None}

    assert holdings(option.position) == holdings(real)
    assert (option.position.year, option.position.round) == (real.year, real.round)
    assert shared(option.position) | unseen == shared(real) | unseen


def check_look_ahead(rules, search, option, end, generator):
    """The model's next turn from its own position, against a round in which nobody else acts."""
    start = end._replace(turn=Turn(end.turn.seat), round=end.round + 1)
    for following in generator.choices(search.next_turns([option.position])[0], k=4):
        check_turn(rules, search.view, start, following)


@functools.cache
def checked_game(seed):
    """Checks each kind of turn that the search lists at each turn of a game. Gives their events."""
    generator = random.Random(seed)
    rules = PipelineRules(config_with(**random_house_rules(generator)), generator.randint(2, 3))
    state, events, kinds_seen = after_chance(rules, rules.initial()), [], set()
    while not state.result:
        if state.stage is PromptKind.TANKS:
            state = rules.after(state, rules.choices(state)[0])
            continue
        view = TableView(rules.config, state)
        search = Search(view, SKILL, linear_evaluator())
        options = options_from(search)
        options.sort(key=lambda option: -option.worth)
        played = options[0] if generator.random() < 0.7 else generator.choice(options)
        kinds = {(o.ending.worked, frozenset(map(type, o.ending.actions))): o for o in options}
        new = [option for kind, option in kinds.items() if kind not in kinds_seen]
        kinds_seen.update(kinds)
        for option in (*new, *generator.choices(options, k=2), played):
            steps = check_turn(rules, view, state, option)
            events += [e for step in steps for e in rules.judge(*step, None)]
        if played.position.year > state.year:
            check_refresh(rules, view, played, steps[-1].state)
        elif turns_left(view, played.position) and generator.random() < 0.3:
            check_look_ahead(rules, search, played, steps[-1].state, generator)
        state = after_chance(rules, rules.after(*steps[-1]))
    return events


@pytest.mark.parametrize("seed", SEEDS)
def test_every_kind_of_turn_is_legal_and_ends_where_the_rules_say(seed):
    assert checked_game(seed)


def test_those_turns_use_every_part_of_the_game():
    events = [event for seed in SEEDS for event in checked_game(seed)]
    of_the_table = {ev.TableSet, ev.TilesDealt, ev.ContractsDealt, ev.RowRestocked, ev.YearBegan}

    assert set(typing.get_args(ev.Event)) - set(map(type, events)) == {
        *of_the_table,
        ev.TanksPlaced,
    }
    for kind, is_special in [
        (ev.Bought, lambda e: e.row.grade),
        (ev.Sold, lambda e: e.row.grade < e.barrel.grade),
        (ev.Sold, lambda e: e.row.colour is not e.barrel.colour),
        (ev.Delivered, lambda e: e.afresh),
        (ev.ContractTaken, lambda e: e.deferred),
        (ev.ContractTaken, lambda e: e.from_orders),
        (ev.MachinesStarted, lambda e: e.early),
        (ev.WorkBegan, lambda e: e.space == "own_machine"),
        (ev.Refined, lambda e: len({load.pipeline for load in e.loads}) < len(e.loads)),
    ]:
        assert any(is_special(event) for event in events if type(event) is kind), kind
