"""A run: barrels are loaded one by one, and then all refined at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.core.errors import Refused
from game.core.words import counted, listed
from game.pipeline.actions import Refine
from game.pipeline.config import PipelineConfig
from game.pipeline.events import Event, Loaded, Prompted, Refined
from game.pipeline.names import PromptKind, Space
from game.pipeline.network import Pipeline
from game.pipeline.oil import CRUDE, GRADE_NAMES, GRADES, HIGH, barrel_of
from game.pipeline.play.refusals import no_such, not_now
from game.pipeline.state import PipelineState
from game.pipeline.values import reach, value_of


def unspent(state: PipelineState, pipelines: Sequence[Pipeline]) -> Sequence[Pipeline]:
    spent = state.turn.spent
    return [line for line in pipelines if spent.isdisjoint(line.spots)] if spent else pipelines


def on_tile(config: PipelineConfig, state: PipelineState, index: int) -> Sequence[Pipeline]:
    """The pipelines that a worker on a tile may run, spent ones included."""
    through = state.player.network.through_tile[index]
    free = [pipeline for pipeline in through if not pipeline.machines]
    return () if len(free) < len(through) and config.variants.machines_block == "tile" else free


def on_machine(state: PipelineState, index: int) -> Sequence[Pipeline]:
    network = state.player.network
    return [line for line in network.attached if network.machines[index] in line.machines]


def _in_reach(config: PipelineConfig, state: PipelineState) -> Sequence[Pipeline]:
    worker = state.player.worker
    if state.turn.space is None or worker is None or worker.at is None:
        return state.player.network.attached
    if worker.space is Space.OWN_MACHINE:
        return on_machine(state, worker.at)
    return on_tile(config, state, worker.at)


def running(config: PipelineConfig, state: PipelineState) -> Sequence[Pipeline]:
    """The pipelines of the open run."""
    return unspent(state, _in_reach(config, state))


class Run(NamedTuple):
    """The pipelines of one run, and what has been loaded into them."""

    config: PipelineConfig
    state: PipelineState
    pipelines: Sequence[Pipeline]
    loads: tuple[Loaded, ...] = ()

    def plus(self, load: Loaded) -> "Run":
        return Run(self.config, self.state, self.pipelines, (*self.loads, load))

    def value(self, pipeline: Pipeline) -> int:
        return value_of(self.config, self.state.player.perks, len(pipeline.segments))

    def room(self) -> list[int]:
        """In each grade row after the run. Negative where it would overflow."""
        player, per_tank = self.state.player, self.config.barrels_per_tank
        room = [player.room(grade, per_tank) for grade in GRADES]
        for load in self.loads:
            room[load.barrel.grade] += 1
            room[load.grade] -= 1
        return room

    def candidates(self) -> Iterator[Loaded]:
        """Every further load that the pipelines can take, tank room aside."""
        player, costs = self.state.player, self.state.board.costs
        used = [load.barrel for load in self.loads]
        for pipeline in self.pipelines:
            steps, value = costs[pipeline.colour.number], self.value(pipeline)
            if value < min(steps):
                continue
            own = [load.barrel for load in self.loads if load.pipeline == pipeline.name]
            if len(own) >= player.perks.barrels_per_pipeline:
                continue
            for grade in (own[0].grade,) if own else range(HIGH):
                barrel = barrel_of(pipeline.colour, grade)
                if player.held(barrel) > used.count(barrel):
                    for target in range(grade + 1, reach(steps, value, grade) + 1):
                        yield Loaded(pipeline.name, barrel, target)

    def can_finish(self, dead_ends: set[object] | None = None) -> bool:
        """Whether everything fits, or would once further barrels have moved out of the way."""
        room = self.room()
        full = next((grade for grade in reversed(GRADES) if room[grade] < 0), None)
        if full is None:
            return True
        dead_ends = set() if dead_ends is None else dead_ends
        if (likeness := self._likeness()) in dead_ends:
            return False
        dead_ends.add(likeness)
        relief = (load for load in self.candidates() if load.barrel.grade == full)
        return any(self.plus(load).can_finish(dead_ends) for load in relief)

    def _likeness(self) -> object:
        """The same for runs that differ only in which of two equally able pipelines is used."""
        named, costs = self.state.player.network.named, self.state.board.costs
        used = []
        for name in dict.fromkeys(load.pipeline for load in self.loads):
            steps, value = costs[named[name].colour.number], self.value(named[name])
            loads = sorted(
                (load.barrel, load.grade) for load in self.loads if load.pipeline == name
            )
            used.append((tuple(loads), tuple(reach(steps, value, grade) for grade in GRADES)))
        return tuple(sorted(used))


def able(
    config: PipelineConfig, state: PipelineState, pipelines: Sequence[Pipeline]
) -> list[Pipeline]:
    """Those that could refine a barrel alone. A run can start only if it has one of them.

    For in any run that fits, the load that starts at the highest grade would fit by itself.
    """
    run = Run(config, state, unspent(state, pipelines))
    room = run.room()
    names = {load.pipeline for load in run.candidates() if room[load.grade] > 0}
    return [pipeline for pipeline in run.pipelines if pipeline.name in names]


def require_startable(
    config: PipelineConfig, state: PipelineState, pipelines: Sequence[Pipeline]
) -> None:
    if able(config, state, pipelines):
        return
    run = Run(config, state, unspent(state, pipelines))
    if grades := sorted({load.grade for load in run.candidates()}):
        rows = listed([GRADE_NAMES[grade] for grade in grades], "or")
        raise Refused("no-tank-room", f"You have no room in a {rows} tank for the refined oil.")
    if any(Run(config, state, pipelines).candidates()):
        raise _already_run()
    if not pipelines:
        raise Refused("pipeline-too-short", "No pipeline runs here.")
    costs = state.board.costs
    usable = [
        barrel_of(line.colour, grade).words
        for line in pipelines
        for grade in range(HIGH)
        if run.value(line) >= costs[line.colour.number][grade]
    ]
    if usable:
        oil = listed(list(dict.fromkeys(usable)), "or")
        raise Refused("nothing-to-refine", f"This would refine {oil} oil, and you have none.")
    longest = max(pipelines, key=run.value)
    reason = (
        f"The longest pipeline here is worth {run.value(longest)}, and crude {longest.colour} "
        f"needs {costs[longest.colour.number][CRUDE]}."
    )
    raise Refused("pipeline-too-short", reason)


def _already_run() -> Refused:
    return Refused("pipeline-has-run", "A pipeline runs only once in a turn.")


def open_run(config: PipelineConfig, state: PipelineState) -> Run:
    return Run(config, state, running(config, state), tuple(state.turn.deeds_of(Loaded)))


def offers(run: Run) -> Iterator[Refine]:
    for load in run.candidates():
        if run.plus(load).can_finish():
            yield Refine(load.pipeline, load.barrel, load.grade)


def _running_pipeline(run: Run, refine: Refine) -> Pipeline:
    pipeline = run.state.player.network.named.get(refine.pipeline)
    if pipeline is None:
        raise no_such("pipeline in your network")
    if pipeline not in run.pipelines:
        if pipeline in _in_reach(run.config, run.state):
            raise _already_run()
        raise Refused("pipeline-not-in-run", "This pipeline is not part of this run.")
    return pipeline


def _check_capacity(run: Run, refine: Refine) -> None:
    own = [load.barrel for load in run.loads if load.pipeline == refine.pipeline]
    most = run.state.player.perks.barrels_per_pipeline
    if len(own) >= most:
        raise Refused(
            "pipeline-full", f"A pipeline refines only {counted(most, 'barrel')} in a run."
        )
    if own and own[0] is not refine.barrel:
        raise Refused("one-starting-grade", "The barrels in one pipeline must start at one grade.")


def check_load(config: PipelineConfig, state: PipelineState, refine: Refine) -> None:
    if state.stage is not PromptKind.RUN:
        raise not_now(state)
    run, barrel, grade = open_run(config, state), refine.barrel, refine.grade
    pipeline = _running_pipeline(run, refine)
    if barrel.colour is not pipeline.colour:
        raise Refused("wrong-colour", f"This pipeline refines only {pipeline.colour} oil.")
    if not barrel.grade < grade <= HIGH:
        raise Refused("grade-must-rise", "Refining must raise a barrel's grade, at most to high.")
    _check_capacity(run, refine)
    if state.player.held(barrel) <= sum(load.barrel is barrel for load in run.loads):
        raise Refused("barrel-not-held", f"You have no {barrel.words} oil left for this run.")
    cost, value = (
        sum(state.board.costs[barrel.colour.number][barrel.grade : grade]),
        run.value(pipeline),
    )
    if cost > value:
        step = f"From {GRADE_NAMES[barrel.grade]} to {GRADE_NAMES[grade]}"
        raise Refused(
            "pipeline-too-short", f"{step} costs {cost}, and this pipeline is worth {value}."
        )
    if not run.plus(Loaded(refine.pipeline, barrel, grade)).can_finish():
        raise Refused(
            "no-tank-room", f"Your tanks would have no room for this {GRADE_NAMES[grade]} barrel."
        )


def judge_load(config: PipelineConfig, state: PipelineState, refine: Refine) -> list[Event]:
    return [Loaded(refine.pipeline, refine.barrel, refine.grade)]


def check_done(config: PipelineConfig, state: PipelineState) -> None:
    run = open_run(config, state)
    if not run.loads:
        raise Refused("must-do-something", "A run must refine at least one barrel.")
    for grade, room in enumerate(run.room()):
        if room < 0:
            name = GRADE_NAMES[grade]
            raise Refused(
                "no-tank-room", f"Your {name} tanks would overflow: refine a {name} barrel too."
            )


def judge_done(config: PipelineConfig, state: PipelineState) -> list[Event]:
    turn = state.turn
    is_early = not (turn.worked or turn.passed)
    counts = config.variants.pipeline_runs_once_per == "turn" and not is_early
    return [Refined(tuple(turn.deeds_of(Loaded)), counts), Prompted(PromptKind.TURN)]
