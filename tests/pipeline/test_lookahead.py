"""What the bots' look-ahead leaves out, held to the search that leaves out nothing."""

import random
from dataclasses import replace
from math import inf

import pytest

from game.pipeline.bots.evaluation.linear import linear_evaluator
from game.pipeline.bots.evaluation.neural import neural_evaluator
from game.pipeline.bots.levels import EXPERT
from game.pipeline.bots.model.building import MoveBudget
from game.pipeline.bots.model.position import position_of, turns_left
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.futility import PrunedSearch
from game.pipeline.bots.search.lookahead import Lookahead
from game.pipeline.bots.search.plans import options_from, search_of
from game.pipeline.bots.search.turns import Search, Skill
from game.pipeline.names import PromptKind, Space, Upgrade
from game.pipeline.rules import PipelineRules
from tests.pipeline.games import stored_game
from tests.pipeline.tables import Table

SKILL = Skill(MoveBudget(2, 1), MoveBudget(2, 1), diversity_units=20, second_action_tries=4)


class CountingEvaluator:
    count = 0

    def evaluate(self, view, positions):
        self.count += len(positions)
        return linear_evaluator().evaluate(view, positions)


def stored_views(every):
    game = stored_game()
    states = (step.before for step in game.steps if step.before.stage is PromptKind.TURN)
    starts = {(s.year, s.round, s.turn.seat): s for s in reversed(list(states))}
    return [TableView(game.setup.config, state) for state in list(starts.values())[::every]]


def upgraded_view(seed):
    generator = random.Random(seed)
    levels = {str(upgrade): generator.randint(0, 3) for upgrade in Upgrade}
    table = Table().give(cash=70, oil="T0O2S1", lines="T9* O4 S3", levels=levels).at(2, 2)
    return TableView(table.config, table.state)


def test_pruning_keeps_every_turn_that_is_within_its_margin_and_few_others():
    """A line is listed three times, so what the first two teach of the third is exact."""
    listed = kept = 0
    for view in [*stored_views(5), *map(upgraded_view, range(3))]:
        search = Search(view, replace(SKILL, futility_units=20), linear_evaluator())
        pruned, start = PrunedSearch(search, 500), position_of(view, view.state)

        every, again, left = (pruned.promising_turns(start, 500) for _ in range(3))

        least = max(turn.worth for turn in every) - 20 * view.unit
        wanted = {turn.ending.actions for turn in every if turn.worth >= least}
        assert wanted <= {turn.ending.actions for turn in left}
        assert len(again) == len(every)
        listed, kept = listed + len(every), kept + len(left)
    assert kept < listed / 2


def whole_beam_search(lookahead, options):
    """The first turn that is best if every line of every beam is extended."""
    view, skill, weighed = lookahead.search.view, lookahead.search.skill, 0
    lines = sorted(((option,) for option in options), key=lambda line: -line[-1].worth)
    while weighed < skill.position_budget and turns_left(view, lines[0][-1].position):
        beam = lookahead._promising(lines, skill.beam)
        if len({id(line[0]) for line in beam}) == 1:
            break
        lines = lookahead._extended(beam)
        weighed += len(lines)
    return lines[0][0]


def test_leaving_out_the_leaders_last_lines_never_changes_the_choice():
    skill = replace(SKILL, beam=4, position_budget=200)
    short, whole = CountingEvaluator(), CountingEvaluator()
    for view in stored_views(6):
        options = options_from(Search(view, skill, linear_evaluator()))

        (choice, *_), *_ = Lookahead(Search(view, skill, short)).ranked(options)

        assert choice is whole_beam_search(Lookahead(Search(view, skill, whole)), options)
    assert short.count < whole.count


@pytest.mark.parametrize(("decisive_units", "is_cut_short"), [(0, True), (10_000, False)])
def test_the_search_stops_early_only_for_a_decisive_lead(decisive_units, is_cut_short):
    table = Table().give(cash=30, oil="T0", lines="T9* O4").at(2, 2)
    skill = replace(SKILL, beam=4, position_budget=1000, decisive_units=decisive_units)
    search = Search(TableView(table.config, table.state), skill, linear_evaluator())

    best, *_ = Lookahead(search).ranked(options_from(search))

    assert (len(best) == 2) == is_cut_short


def test_a_first_action_that_is_not_the_best_alone_can_begin_the_best_turn():
    """Alone, a sale is best with a purchase of crude. Before a visit to the shop it is not."""
    view = stored_views(1)[12]

    def best_turn(followed):
        search = Search(view, replace(SKILL, moves=MoveBudget(2, 1, followed)), neural_evaluator())
        return max(options_from(search), key=lambda turn: turn.worth)

    narrow, wide = best_turn(1), best_turn(3)

    assert wide.worth > narrow.worth + 1
    assert wide.ending.worked == narrow.ending.worked == (Space.MARKET_3, Space.MACHINES)


@pytest.mark.parametrize("seat_count", [2, 3, 4])
def test_the_expert_takes_its_shortcuts_only_against_one_rival(seat_count):
    rules = PipelineRules(Table().config, seat_count)

    skill = search_of(rules, rules.initial(), EXPERT).skill

    shortcuts = skill.futility_units < inf, skill.decisive_units < inf, bool(skill.of_rivals)
    assert shortcuts == (seat_count == 2,) * 3
