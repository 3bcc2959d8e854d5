import itertools
import random

import pytest

from game.pipeline.network import Network
from game.pipeline.oil import GRADES, barrel_of
from game.pipeline.tiles import LaidTile, TilePlace
from game.pipeline.values import reach
from tests.pipeline.tables import Table, straight_lines

TEAL, SECOND = "0,0E", "0,2E"


def crossing():
    """Teal runs east through (0, 0), and silver south through the same half. Both are 5 or more."""
    silver = tuple(LaidTile("WE-SOO", TilePlace(0, y, 1)) for y in (1, 3))
    return Network(
        (LaidTile("WE-TSO", TilePlace(0, 0, 0)), *straight_lines("T6").tiles[1:], *silver)
    )


def test_each_pipeline_through_the_workers_tile_refines_one_barrel_for_free():
    table = Table().give(network=crossing(), oil="T0S0")

    table.play("run tile 0", "refine T0 to low in 0,0E", "refine S0 to low in 0,0N", "done")

    assert (table.oil, table.me.cash) == ("S1T1", 40)


def test_a_pipeline_refines_only_its_own_colour_and_only_in_its_own_run():
    table = Table().give(network=crossing(), oil="T0S0").play("run tile 1")

    table.refuses("refine S0 to low in 0,0E", "wrong-colour")
    table.refuses("refine S0 to low in 0,0N", "pipeline-not-in-run")
    table.refuses("refine T0 to crude in 0,0E", "grade-must-rise").refuses(
        "done", "must-do-something"
    )


@pytest.mark.parametrize(
    ("lines", "oil", "rule"),
    [
        ("T3", "T0", "pipeline-too-short"),
        ("T4", "S0", "nothing-to-refine"),
        ("T4", "T0O1O1", "no-tank-room"),
    ],
)
def test_a_run_that_could_refine_nothing_says_why(lines, oil, rule):
    Table().give(lines=lines, oil=oil).refuses("run tile 0", rule)


def test_a_barrel_is_refined_once_in_a_run():
    table = Table().give(lines="T5* T5*", oil="T0").play("pass", "machine phase")

    table.play(f"refine T0 to low in {TEAL}").refuses(
        f"refine T1 to mid in {SECOND}", "barrel-not-held"
    )


def test_tank_room_is_checked_only_after_all_pipelines_have_worked():
    table = Table().give(lines="T4* O5*", oil="T0O1O1").play("pass", "machine phase")

    table.play(f"refine T0 to low in {TEAL}").refuses("done", "no-tank-room")

    assert table.play(f"refine O1 to mid in {SECOND}", "done").oil == "O1T1O2"


def test_a_load_is_refused_if_nothing_could_make_room_for_it():
    table = Table().give(lines="T4* O9*", oil="T0O0S1S1").play("pass", "machine phase")

    table.refuses(f"refine T0 to low in {TEAL}", "no-tank-room")


def test_only_the_published_rules_let_a_worker_run_a_tile_with_an_attached_pipeline():
    network = crossing().with_machine((5, 0))
    Table().give(network=network, oil="T0S0").refuses("run tile 0", "attached-to-machine").play(
        "run tile 3"
    )

    table = Table("published").give(network=network, oil="T0S0").play("run tile 0")
    assert table.offered == ["refine S0 to low in 0,0N"]


def test_a_pipeline_runs_once_a_turn_by_the_rulebook_and_once_an_action_as_published():
    def after_a_run(preset):
        table = Table(preset).give(lines="T5*", oil="T0", levels={"machines": 1})
        return table.play("run machine 0", f"refine T0 to low in {TEAL}", "done")

    after_a_run("rulebook").refuses("machine phase", "pipeline-has-run")
    assert (
        after_a_run("published").play("machine phase", f"refine T1 to mid in {TEAL}", "done").oil
        == "T2"
    )


def test_both_parts_of_a_pipeline_that_ran_have_run_after_a_machine_cuts_it():
    table = Table().give(lines="T10", oil="T0T0", levels={"hr": 3})

    table.play("run tile 0", f"refine T0 to low in {TEAL}", "done")
    table.play("visit machines", "machine 0 on 4,0", "done")

    table.refuses("machine phase", "pipeline-has-run")
    table.play("end turn 0").end_round().play("pass", "machine phase")


def test_a_pipeline_attached_twice_still_runs_once():
    network = straight_lines("T6*").with_machine((5, 0))
    table = Table().give(network=network, oil="T0T0").play("pass", "machine phase")

    assert table.play(f"refine T0 to low in {TEAL}").offered == ["done"]


def outcomes_by_the_letter(table):
    """Every way to load all attached pipelines at once, with room checked afterwards."""
    me, ways = table.me, []
    for line in me.network.attached:
        steps = [
            (barrel_of(line.colour, grade), barrel_of(line.colour, better))
            for grade in GRADES
            for better in range(grade + 1, reach((4, 5, 6), len(line.segments), grade) + 1)
        ]
        ways.append([None, *steps])
    found = set()
    for way in itertools.product(*ways):
        loads, held = [step for step in way if step], list(sum(me.barrels, ()))
        sources = [source for source, _ in loads]
        if loads and all(sources.count(source) <= held.count(source) for source in sources):
            for source, target in loads:
                held[held.index(source)] = target
            if all(sum(b.grade == grade for b in held) <= 2 * me.tanks[grade] for grade in GRADES):
                found.add(tuple(sorted(held)))
    return found


def outcomes_on_offer(rules, state):
    choices = rules.choices(state)
    assert choices, "a run was offered that cannot be finished"
    found = set()
    for action in choices:
        after = rules.after(state, action)
        if str(action) == "done":
            found.add(tuple(sorted(sum(after.player.barrels, ()))))
        else:
            found |= outcomes_on_offer(rules, after)
    return found


@pytest.mark.parametrize("seed", range(40))
def test_loading_one_by_one_reaches_exactly_the_runs_that_the_rules_allow(seed):
    generator = random.Random(seed)
    lines = " ".join(
        f"{generator.choice('TO')}{generator.choice((4, 5, 6, 9, 11))}*" for _ in range(3)
    )
    oil = "".join(
        f"{generator.choice('TO')}{g}" for g in GRADES for _ in range(generator.choice((1, 2, 2)))
    )
    table = Table().give(lines=lines, oil=oil, tanks=(1, 1, 1, 1)).play("pass")
    expected = outcomes_by_the_letter(table)

    if "machine phase" in table.offered:
        assert outcomes_on_offer(table.rules, table.play("machine phase").state) == expected
    else:
        assert not expected
