"""What the bots' look-ahead leaves out, held to the search that leaves out nothing."""

import random
from dataclasses import replace

import pytest

from game.pipeline.bots.evaluation.linear import linear_evaluator
from game.pipeline.bots.evaluation.neural import neural_evaluator
from game.pipeline.bots.levels import EXPERT
from game.pipeline.bots.model import caches
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.model.position import turns_left
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.lookahead import Lookahead
from game.pipeline.bots.search.plans import options_from, ranked_turns
from game.pipeline.bots.search.turns import Search, Skill
from game.pipeline.names import PromptKind, Upgrade
from tests.pipeline.games import stored_game
from tests.pipeline.tables import Table, config_with

SKILL = Skill(TileBudget(2, 1), TileBudget(2, 1), diversity_units=20, second_action_tries=4)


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


def test_a_decided_choice_is_the_same_without_the_leaders_other_lines():
    """With a budget that is never used up, only a beam of one first turn ends the search."""
    skill = replace(SKILL, beam=8, position_budget=100_000)
    short, whole = CountingEvaluator(), CountingEvaluator()
    for view in stored_views(1)[:14:2]:
        options = options_from(Search(view, skill, linear_evaluator()))

        (choice, *_), *_ = Lookahead(Search(view, skill, short)).ranked(options)

        assert choice is whole_beam_search(Lookahead(Search(view, skill, whole)), options)
    assert short.count < whole.count


@pytest.mark.parametrize(
    ("others", "is_decided"),
    [([], True), ([969], True), ([971], False), ([939, 800], True), ([941, 800], False)],
)
def test_a_lead_must_be_larger_for_each_line_that_challenges_it(others, is_decided):
    view = stored_views(40)[0]
    search = Search(view, replace(SKILL, decisive_units=30 / view.terms.unit), linear_evaluator())
    leader, other, *_ = options_from(search)
    firsts = [(leader, 1000), (leader, 999), *((other, worth) for worth in others)]

    beam = [(first, replace(first, worth=worth)) for first, worth in firsts]

    assert Lookahead(search)._is_decided(beam) == is_decided


def described(turns):
    return [(turn.worth, turn.ending.actions) for turn in turns]


@pytest.mark.parametrize("seed", range(3))
def test_positions_have_the_same_turns_together_as_alone(seed):
    generator = random.Random(seed)
    levels = {str(upgrade): generator.randint(0, 3) for upgrade in Upgrade}
    table = Table().give(cash=90, oil="T0O2S1", lines="T9* O4 S3", levels=levels).at(2, 2)
    search = Search(TableView(table.config, table.state), SKILL, linear_evaluator())
    starts = [option.position for option in generator.sample(options_from(search), 8)]

    together = search.next_turns(starts)

    alone = [search.next_turns([start])[0] for start in starts]
    assert list(map(described, together)) == list(map(described, alone))


def test_earlier_searches_do_not_change_what_a_search_finds():
    """They share caches, under other prices and cards too."""
    first, *others = stored_views(9)
    state = first.state
    dearer = config_with(contracts={"pay": {"low": 90, "mid": 95, "high": 99}}, barrels_per_tank=3)
    recarded = state._replace(board=state.board._replace(cards=(1, 3, 8)))
    tables = [(first.config, state), (dearer, state), (first.config, recarded)]
    tables += [(view.config, view.state) for view in others]

    def turns_at(table):
        return described(options_from(Search(TableView(*table), SKILL, neural_evaluator())))

    def afresh(table):
        for cache, _ in caches._caches:
            cache.cache_clear()
        return turns_at(table)

    expected = list(map(afresh, tables))

    assert list(map(turns_at, tables * 2)) == expected * 2
    assert expected[1] != expected[0] != expected[2]


def test_a_search_leaves_only_small_caches_behind():
    game = stored_game()
    state = next(s.before for s in game.steps if (s.before.year, s.before.round) == (2, 2))

    ranked_turns.__wrapped__(game.setup.rules(), state, EXPERT)

    assert all(cache.cache_info().currsize <= most for cache, most in caches._caches)
    assert any(cache.cache_info().currsize for cache, _ in caches._caches)
