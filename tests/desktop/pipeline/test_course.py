"""The course: each chapter in a real window, and the moves that must not pass."""

import random

import pytest

from game.core.records.library import record_paths
from game.desktop.pipeline.coach import Coach
from game.desktop.pipeline.course.lesson import Lesson, open_chapter, open_course
from game.desktop.pipeline.planning.progress import Learning, change_learning
from game.pipeline import actions as act
from game.pipeline.advice.effects import effects_of
from game.pipeline.advice.judge import TurnJudge
from game.pipeline.bots.levels import EXPERT
from game.pipeline.bots.search.plans import rest_of_plan
from game.pipeline.course.chapters import CHAPTERS, COACHED_YEAR
from game.pipeline.course.positions import actions_in, play_to_learner, prepared
from game.pipeline.course.steps import confirmed
from game.pipeline.names import Space
from game.pipeline.oil import Barrel
from game.pipeline.planning import targets as at
from game.pipeline.planning.plan import Plan, unless_refused
from game.pipeline.planning.routes import idle_action
from tests.desktop.pipeline.games import random_choice, setup_of, whole_action
from tests.desktop.pipeline.mouse import Mouse
from tests.pipeline.tables import Table

TAUGHT = [chapter for chapter in CHAPTERS if chapter.steps]
BY_NAME = {chapter.name: chapter for chapter in TAUGHT}


def blank_plans(chapter, choose=lambda step, blank: confirmed(step.solved(blank))):
    """Gives each step with the prompt at which it opens, and then plays what is chosen."""
    manager = prepared(chapter.position)
    for step in chapter.steps:
        line = manager.state.round
        while step.is_new_turn and (manager.actor, manager.state.round) == (0, line):
            manager.play(idle_action(manager.rules, manager.state))
        play_to_learner(manager)
        blank = Plan.at_start(manager.rules, manager.state)
        if not step.is_open(manager.rules, manager.state):
            continue
        yield step, blank
        for action in choose(step, blank).actions:
            manager.play(action)


def play_step(window):
    """By pointing and clicking, and never with Show me."""
    lesson, mouse = window.mode(Lesson), Mouse(window)
    step, room = lesson.step, mouse.viewport.room
    window.leave()  # Or the tip of the button last pressed lies over the card.
    mouse.settle()
    card = window.app.ui.controls.at(*window.controls("Show me")[0].rect.moved(-200, 0).centre).rect
    seen = [mouse.viewport.screen_rect(target) for target in step.spoken_of]

    assert window.shows(step.goal)
    assert window.shows(step.text.format(turn_key="R"))
    assert not window.misplaced_texts()
    assert not card.overlaps(room)
    assert any(seen) or not seen
    assert not any(rect and rect.overlaps(card) for rect in seen)

    mouse.play(confirmed(step.solved(mouse.plan)).actions)
    window.wait_for_prompt()
    assert lesson.has_passed, step.goal


@pytest.mark.parametrize("chapter", TAUGHT[:6], ids=lambda chapter: chapter.name)
def test_each_chapter_on_the_rules_is_played_to_its_end_with_the_mouse(window, chapter):
    open_course(window.app)
    window.frames()
    window.press(chapter.title)
    for step in chapter.steps:
        window.wait_for_prompt()
        assert window.mode(Lesson).step is step
        play_step(window)
        if step is not chapter.steps[-1]:
            assert window.shows(step.afterwards)
            assert window.shows("This step is done")
            assert not window.controls("Pass")
            window.press("Next step" if window.controls("Next step") else "End turn")

    assert Learning.load()[0].chapters_done == (chapter.name,)
    assert not record_paths()
    window.press("Next chapter")
    assert window.mode(Lesson).chapter is CHAPTERS[CHAPTERS.index(chapter) + 1]


def test_the_coached_year_has_a_rival_who_acts_and_counts_as_a_chapter(window, monkeypatch):
    short = setup_of({"rounds_per_year": [4]}, players=["Rose", "bot:easy"], practice=True)
    monkeypatch.setattr("game.desktop.pipeline.course.coached_year.year_setup", lambda seed: short)
    change_learning(coach="never")
    open_chapter(window.app, COACHED_YEAR)
    table = window.screen
    window.wait_for_prompt()
    assert window.shows("Play a year on your own")
    assert window.mode(Coach).is_on
    assert window.controls("Hint")
    assert window.controls("Score of Learner")

    while not table.manager.result:
        if table.can_act:
            table.play(idle_action(table.rules, table.state))
        table.hurry()
        window.frames()
    window.wait_until(lambda: window.screen is not table)

    assert any(s.seat == 1 and isinstance(s.move.action, act.Visit) for s in table.manager.steps)
    assert Learning.load()[0] == Learning(chapters_done=("year",), coach="never")


def test_a_step_that_the_learner_has_overtaken_counts_as_done(window):
    open_chapter(window.app, BY_NAME["upgrades"])
    window.wait_for_prompt()
    lesson, mouse = window.mode(Lesson), Mouse(window)

    mouse.play(actions_in("visit upgrades; upgrade engineering; upgrade hr; done"))
    assert lesson.has_passed
    lesson.step_index, lesson.has_passed = 3, False  # It lays gifts, which HR does not bring.
    window.screen.refresh_prompt()
    window.frames()

    assert window.shows("Your own play has moved past this step.")
    assert window.controls("Next chapter")


def test_a_wrong_move_is_explained_and_not_played_and_show_me_lays_out_the_right_one(window):
    open_chapter(window.app, BY_NAME["turns"])
    window.wait_for_prompt()
    screen, mouse = window.screen, Mouse(window)
    lesson, before = window.mode(Lesson), screen.state

    mouse.click(at.MarketSpace(Space.MARKET_1, Barrel.O1, 0))
    window.key("enter")

    assert window.shows("That sells low orange for $25, and Market 2 pays $30.")
    assert (screen.state, lesson.has_passed) == (before, False)

    window.press("Show me")
    window.key("enter")
    window.wait_for_prompt()
    assert screen.state.player.cash == 60
    assert not window.controls("Undo")
    window.key("enter")
    assert window.screen is screen
    assert (lesson.step_index, screen.state.round) == (1, before.round)
    assert screen.message() is None
    assert window.controls("Undo")[0].why_not

    window.press("Show me")
    window.key("enter")
    window.wait_for_prompt()
    window.press("Next step")
    window.press("Show me")
    assert window.shows("All is ready")
    window.press("2")
    assert not window.shows("All is ready")
    window.press("End turn")
    assert window.shows("You would go second")
    window.press("1")
    assert not window.shows("You would go second")


def test_the_card_and_the_prompt_name_the_key_that_the_player_has_chosen(window):
    window.app.change_settings(keys={"r": "x"})
    open_chapter(window.app, BY_NAME["trade"])
    window.wait_for_prompt()
    lesson, mouse = window.mode(Lesson), Mouse(window)
    window.key("enter")
    window.wait_for_prompt()
    assert window.shows("Press Next step to go on.")
    window.press("Next step")
    window.wait_for_prompt()

    mouse.click(lesson.step.spoken_of[0])

    assert window.shows("the wheel or X turns it")
    assert window.shows("The wheel, X or a right click turns it")


TILES_APART = (
    "visit government; quadrant D 1,2; lay SS-TOO at 0,0 turns 0; lay WN-TTS at 2,0 turns 0"
)
WRONG_MOVES = [
    ("trade", 0, "tanks 0,2,2,1", "nowhere to keep crude"),
    ("trade", 1, f"{TILES_APART}; done", "it needs 4"),
    ("trade", 3, "visit crude; buy crude T0 0; done", "lack 2 crude orange"),
    ("trade", 4, "visit crude; sell O0 to crude O0 0; done", "not what this step is about"),
    ("trade", 5, "visit crude; sell O2 to crude O0 0; done", "for $5, and Market 1 pays $45"),
    ("trade", 5, "visit crude; sell O0 to crude O0 0; done", "sells crude"),
    ("cash", 0, "visit contracts; take contract 0,0; done", "not what this step is about"),
    ("cash", 3, "visit market_3; sell T2 to market_3 T2 0; done", "only one colour"),
    ("tanks", 0, "visit tanks; tank 0 for mid; done", "would hold 2"),
    ("turns", 0, "visit market_2; sell O1 to market_2 O1 0; done", "Sell 2 barrels"),
    ("turns", 1, "end turn 1", "not what this step is about"),
    ("turns", 2, "end turn 1", "You would go second"),
    ("deals", 0, "visit contracts; take contract 1,1; done", "lack 2 mid orange"),
    ("deals", 0, "visit contracts; defer contract 0,1; done", "for this year"),
    ("deals", 1, "deliver O1 to 0,0", "still needs 1 low orange"),
    ("deals", 2, "end turn 1", "not what this step is about"),
    ("deals", 3, "visit contracts; take contract 1,1; done", "Choose next year"),
    ("machines", 0, "visit machines; machine 0 on 0,0; done", "orange pipeline could no longer"),
    ("machines", 0, "visit machines; machine 2 on 0,-1; done", "leaves $5"),
    ("machines", 1, "machine phase; refine O0 to low in -1,-1E; done", "fewer than 2"),
    ("machines", 2, "visit crude; sell O1 to crude O0 0; done", "pays $30"),
    ("machines", 3, "end turn 0", "not what this step is about"),
    ("upgrades", 0, "visit upgrades; upgrade hr; done", "about Engineering"),
    ("upgrades", 1, "run tile 1; refine O0 to low in -1,-1E; done", "fewer than 1 mid"),
    ("upgrades", 2, "visit upgrades; upgrade government; done", "to close it"),
    (
        "upgrades",
        3,
        "gift C 0; lay WE-STT at 2,0 turns 0; gift C 4; lay WS-SST at 4,0 turns 0; done",
        "no longer",
    ),
    ("scoring", 0, "visit tanks; tank 0 for mid; tank 4 for mid; done", "+$10 is possible"),
    ("scoring", 1, "visit government; quadrant C 0; lay WE-STT at 2,0 turns 0; done", "it needs 9"),
    ("scoring", 2, "end turn 0", "not what this step is about"),
]


@pytest.mark.parametrize(("name", "index", "moves", "fault"), WRONG_MOVES)
def test_a_legal_move_that_misses_the_point_does_not_pass_its_step(name, index, moves, fault):
    step, blank = next(pair for n, pair in enumerate(blank_plans(BY_NAME[name])) if n == index)

    assert fault in step.fault_in(blank.then(*actions_in(moves)))


@pytest.mark.parametrize(
    ("name", "index", "moves"),
    [
        ("machines", 2, "visit market_2; sell O1 to market_2 O1 0; sell T1 to market_2 T1 0; done"),
        (
            "turns",
            0,
            "visit market_2; sell O1 to market_2 O1 0; sell O1 to market_2 O1 1; "
            "buy market_2 S0 0; done",
        ),
        ("turns", 1, "visit tanks; tank 0 for low; tank 1 for mid; done"),
        ("deals", 0, "visit contracts; take contract 0,1; defer contract 1,1; done"),
        ("upgrades", 0, "visit upgrades; upgrade engineering; upgrade government; done"),
    ],
)
def test_a_play_that_does_more_than_the_course_shows_passes(name, index, moves):
    step, blank = next(pair for n, pair in enumerate(blank_plans(BY_NAME[name])) if n == index)

    assert step.fault_in(blank.then(*actions_in(moves))) == ""


def test_an_action_that_leads_up_to_a_step_in_the_same_turn_is_let_through():
    step, blank = list(blank_plans(BY_NAME["cash"]))[1]

    assert step.is_on_the_way(blank.then(*actions_in("visit contracts; loan; done")))
    assert not step.is_on_the_way(blank.then(act.Pass()))


def test_a_step_that_asks_for_one_sale_accepts_two_barrels_at_once():
    step = BY_NAME["trade"].steps[-1]
    table = Table().give(oil="O1O1")
    for market in ("market_1", "market_2"):
        sales = (f"sell O1 to {market} O1 {space}" for space in (0, 1))
        moves = actions_in("; ".join([f"visit {market}", *sales, "done"]))

        assert step.fault_in(Plan.at_start(table.rules, table.state).then(*moves)) == ""


def test_the_review_grades_the_courses_opening_above_passing():
    step, blank = list(blank_plans(BY_NAME["trade"]))[1]
    judge = TurnJudge(blank.rules, blank.state)

    def judged(plan):
        return judge.judged([*plan.actions, idle_action(plan.rules, plan.state)])

    shown, passing = judged(confirmed(step.solved(blank))), judged(blank.then(act.Pass()))

    assert judge.loss(passing, shown) > 45


def test_the_opening_that_the_course_shows_is_the_experts():
    (step, blank), *_ = (
        pair for pair in blank_plans(BY_NAME["trade"]) if pair[0].kind is not act.PlaceTanks
    )
    shown = confirmed(step.solved(blank)).actions

    expert = [each.action for each in rest_of_plan(blank.rules, blank.state, EXPERT)]

    assert tuple(expert[: len(shown)]) == shown


@pytest.mark.parametrize("chapter", TAUGHT, ids=BY_NAME)
def test_what_the_course_shows_is_no_blunder_and_other_ways_to_pass_break_nothing(chapter):
    generator = random.Random(1)

    def any_that_passes(step, blank):
        for _ in range(60):
            actions = whole_action(
                blank.rules, blank.state, lambda s: random_choice(blank.rules, s, generator)
            )
            plan = unless_refused(lambda actions=actions: blank.then(*actions))
            if plan and not step.fault_in(plan):
                return plan
        return confirmed(step.solved(blank))

    shown = [(step, confirmed(step.solved(blank))) for step, blank in blank_plans(chapter)]
    assert [step for step, _ in shown] == list(chapter.steps)
    # The expert's opening spends its last dollar, and borrows next.
    assert not any(
        effects_of(plan).blunders for _, plan in shown[: -1 if chapter.name == "opening" else None]
    )
    for _ in range(2):
        assert list(blank_plans(chapter, any_that_passes))
