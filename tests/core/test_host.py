import time

import pytest

from game.catalog import find_game
from game.core.connection import ActionRefused, FallBegan, HostHalted, StepsPlayed, StepsUndone
from game.core.errors import Refused
from game.core.host import Host, LocalConnection
from game.core.own_bots import with_own_bots
from game.core.records.recorded_game import RecordedGame
from game.core.turns import TurnManager
from game.core.worker import Worker
from tests.games import BOARD_GAMES, record_game, seed_where_seat_begins, setup_for


@pytest.fixture(scope="module")
def worker():
    worker = Worker()
    yield worker
    worker.close()


@pytest.fixture
def pipeline(tmp_path):
    """Two people, at the first turn."""
    with RecordedGame.begin(setup_for("pipeline", "Red,Blue"), tmp_path / "game.jsonl") as game:
        host = Host(game.manager)
        host.play_on()
        for _ in "both":
            if "tanks" in str(game.manager.choices()[0]):
                host.act(game.manager.actor, game.manager.line, game.manager.choices()[:1])
        host.poll()
        yield host, game.manager, game.writer.path


def whole_turn(manager):
    """Each first choice, until the next player's turn."""
    rules, state, actions = manager.rules, manager.state, []
    while rules.actor(state) == manager.actor:
        actions.append(rules.choices(state)[0])
        state = rules.after(state, actions[-1])
    return actions


def refusal(request, *arguments):
    with pytest.raises(Refused) as refused:
        request(*arguments)
    return refused.value.rule


def run(host, worker, until, may_move=True):
    reports, deadline = [], time.monotonic() + 120
    while not until(reports):
        assert time.monotonic() < deadline
        reports += host.poll(may_move)
        worker.wait(0.01)
        worker.poll()
    return reports


def test_a_turn_goes_in_as_one_batch(pipeline):
    host, manager, _ = pipeline
    actions, line = whole_turn(manager), manager.line

    host.act(manager.actor, line, actions)

    (report,) = host.poll()
    assert [step.move.action for step in report.steps] == actions
    assert manager.line == line + len(actions) > line + 1


@pytest.mark.parametrize("last", ["illegal", "the next player's"])
def test_a_batch_with_a_bad_last_action_changes_nothing(pipeline, last):
    host, manager, path = pipeline
    actions, before = whole_turn(manager), (manager.state, manager.line, path.read_bytes())
    state = manager.state
    for action in actions:
        state = manager.rules.after(state, action)
    if last == "illegal":
        actions[-1] = manager.steps[1].move.action
    else:
        actions.append(manager.rules.choices(state)[0])

    refusal(host.act, manager.actor, manager.line, actions)

    assert (manager.state, manager.line, path.read_bytes()) == before
    assert host.poll() == []


def test_an_action_is_refused_if_stale_repeated_early_or_for_another_seat(pipeline):
    host, manager, _ = pipeline
    seat, line, actions = manager.actor, manager.line, manager.choices()[:1]

    assert refusal(host.act, 1 - seat, line, actions) == "wait-for-your-turn"
    assert refusal(host.act, seat, line + 1, actions) == "stale-action"
    assert refusal(host.act, seat, line, []) == "one-batch"
    host.act(seat, line, actions)
    assert refusal(host.act, seat, line, actions) == "stale-action"
    host.undo(line + 1)
    # The position is the same again, but the line is not.
    assert refusal(host.act, seat, line, actions) == "stale-action"
    assert refusal(host.undo, line + 1) == "stale-action"
    assert [type(report) for report in host.poll()] == [StepsPlayed, StepsUndone]


def test_the_same_move_cannot_be_committed_twice():
    manager = TurnManager(setup_for("tummple"))
    move = manager.position.resolve(manager.rules, manager.choices()[0])
    manager.commit(move)

    assert refusal(manager.commit, move) == "stale-action"
    assert len(manager.steps) == 1


def test_nobody_acts_for_a_bot():
    setup = setup_for("tummple", "bot:easy,Red", seed_where_seat_begins("tummple", 0))
    manager = TurnManager(setup)
    manager.play(manager.choices()[0])

    assert refusal(Host(manager).act, 0, 1, manager.choices()[:1]) == "wait-for-your-turn"


@pytest.mark.parametrize("name", BOARD_GAMES)
def test_a_worker_makes_the_same_record_as_none(name, worker, tmp_path):
    setup = setup_for(name)
    record_game(tmp_path / "alone.jsonl", setup)

    with RecordedGame.begin(setup, tmp_path / "helped.jsonl") as game:
        reports = run(Host(game.manager, worker), worker, lambda _: game.manager.result)

    assert (tmp_path / "helped.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()
    assert any(isinstance(report, FallBegan) for report in reports) == (name == "tummple")


def test_a_bot_thinks_but_does_not_move_until_the_screen_is_ready(worker):
    host = Host(TurnManager(setup_for("tummple")), worker)
    host.poll(may_move=False)

    assert run(host, worker, lambda _: not host.is_busy, may_move=False) == []
    assert host.poll(may_move=False) == []
    assert [type(report) for report in host.poll()] == [StepsPlayed]


def test_a_bot_that_fails_halts_the_host_until_it_is_told_to_retry(worker, tmp_path):
    (tmp_path / "bad.py").write_text("class B:\n    choose = lambda *_: 1 / 0\n", "utf-8")
    game, seats = with_own_bots(find_game("tummple"), [f"bot:{tmp_path / 'bad.py'}:B"] * 2)
    setup = setup_for("tummple")
    host = Host(TurnManager(type(setup)(game, setup.config, game.seat(seats), 1)), worker)

    reports = run(host, worker, lambda reports: reports and isinstance(reports[-1], HostHalted))

    assert "ZeroDivisionError" in reports[-1].cause
    assert (host.poll(), host.is_busy) == ([], False)
    host.stop_work()
    host.poll()
    assert host.is_busy
    host.stop_work()


def test_a_local_connection_has_the_peoples_seats_and_reports_a_refusal(tmp_path):
    game = RecordedGame.begin(setup_for("tummple", "bot:easy,Red,Blue"), tmp_path / "game.jsonl")
    connection = LocalConnection(game)
    connection.act(1, 5, [])

    assert list(connection.seats) == [1, 2]
    assert [type(report) for report in connection.poll(is_ready=False)] == [ActionRefused]
    connection.close()
