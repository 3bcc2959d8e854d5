"""What the bots' look-ahead leaves out, held to the search that leaves out nothing."""

from dataclasses import replace

from game.pipeline.bots.evaluation.linear import linear_evaluator
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.model.position import turns_left
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.lookahead import Lookahead
from game.pipeline.bots.search.plans import options_from
from game.pipeline.bots.search.turns import Search, Skill
from game.pipeline.names import PromptKind
from tests.pipeline.games import stored_game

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
