"""A game of Pipeline being played."""

import dataclasses
import functools
from collections.abc import Callable, Sequence

from game.core.records.recorded_game import RecordedGame
from game.core.words import counted
from game.desktop.common import theme
from game.desktop.common.inputs import Click, Input
from game.desktop.common.rect import Rect
from game.desktop.pipeline.panels import log, prompt_bar
from game.desktop.pipeline.panels.pointer import PointerInput
from game.desktop.pipeline.panels.prompt_text import Prompt, prompt_for
from game.desktop.pipeline.panels.scores import ScoreDialog
from game.desktop.pipeline.planning import jobs
from game.desktop.pipeline.planning import targets as at
from game.desktop.pipeline.planning.controller import Controller
from game.desktop.pipeline.planning.plan import Plan, unless_refused, why_refused
from game.desktop.pipeline.scene import hud
from game.desktop.pipeline.scene.scene import PipelineScene
from game.desktop.play.screen import PlayScreen
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.window.dialogs import Question
from game.desktop.window.screen import App
from game.pipeline import actions as act
from game.pipeline.names import PromptKind
from game.pipeline.preview import contracts_about_to_fail
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState
from game.pipeline.words.prompts import prompt_text
from game.pipeline.words.things import barrels_text

HAND_OVER_S = 1.8
_LOG_LINES = 3


@dataclasses.dataclass(frozen=True)
class _Bar:
    """What the prompt shows of one plan."""

    plan: Plan
    prompt: Prompt
    buttons: Sequence[Button]
    machine_button: Button
    items: str


class PipelineScreen(PlayScreen):
    scene: PipelineScene

    def __init__(self, app: App, recorded_game: RecordedGame) -> None:
        super().__init__(app, recorded_game)
        assert isinstance(self.manager.rules, PipelineRules)
        self.rules = self.manager.rules
        self.picking: PointerInput | None = None
        self.scene.on_player = lambda seat: self.show_result()
        self.scene.draw_guide = self.draw_guide
        self._bar: _Bar | None = None
        self._log: tuple[PipelineState | None, list[log.LogLine]] = None, []
        self._last_person: int | None = None
        self._hand_over_s = 0.0

    @property
    def state(self) -> PipelineState:
        state: PipelineState = self.manager.state
        return state

    # Keeping step with the game.

    def position_changed(self) -> None:
        if not self.can_act:
            self._close_prompt()
            return
        if self.picking is None or self.picking.plan.start != self.state:
            self._open_prompt()
        assert self.picking
        self.picking.show()

    def _open_prompt(self) -> None:
        seat, players = self.state.turn.seat, self.manager.setup.players
        self.picking = PointerInput(
            self.app, self.scene, Controller(self.rules, self.state), self.refuse
        )
        if seat != self._last_person and sum(player.bot is None for player in players) > 1:
            self._hand_over_s = HAND_OVER_S
            self.app.sounds.play("chime", 0.3)
            self.scene.viewport.go_to("Overview")
            self.scene.viewport.fit_network()
        self._last_person = seat

    def _close_prompt(self) -> None:
        if self.picking:
            self.picking.put_away()
        self.picking, self._hand_over_s = None, 0

    def _commit(self, plan: Plan) -> None:
        """The plan's pieces have already moved, so only its last step is animated."""
        assert self.picking
        *earlier, last = self.picking.controller.commit(plan)
        self.picking.put_away()
        for action in earlier:
            self.manager.play(action)
        self.play(last)
        if isinstance(last, act.EndTurn | act.PlaceTanks):
            self._close_prompt()
            self.scene.viewport.fit_network()

    def _hurry(self) -> PointerInput | None:
        """Acting cuts short whatever still moves."""
        if self.is_animating and self.can_act:
            self._catch_up()
            self.position_changed()
        return self.picking

    def why_no_undo(self) -> str:
        return "" if self.picking and self.picking.controller.can_undo else super().why_no_undo()

    def undo(self) -> None:
        self.hint_reason = ""
        if self.picking and self.picking.controller.can_undo:
            shown = self.scene.viewport.still
            for _ in range(self.picking.controller.undo()):
                super().undo()
                # The pieces go on from where they lay, not from where the action began.
                self.scene.viewport.settle(shown)
            self.position_changed()
        else:
            self._close_prompt()
            super().undo()

    # The buttons.

    def adopt(self, make: Callable[[], Plan]) -> None:
        if picking := self._hurry():
            picking.adopt(make())

    def _leave_turn(self, controller: Controller) -> None:
        plan = controller.turn_left()
        before = plan.steps[-1].before
        failing = (
            () if controller.would_pass else contracts_about_to_fail(self.rules.config, before)
        )
        if not failing:
            self._commit(plan)
            return
        cost, held = self.rules.config.scoring.penalty.cost, before.player.penalties
        lines = [
            f"The year ends with this round, and {counted(len(failing), 'contract')} of yours "
            f"will fail, for ${cost(held + len(failing)) - cost(held)} in penalties.",
            *(_lack(before, index) for index in failing),
        ]
        end = functools.partial(self._commit, plan)
        title = "End the turn with a contract unfilled?"
        self.app.push(Question(self.app, title, "\n".join(lines), "End turn anyway", end))

    def _bar_of(self, controller: Controller) -> _Bar:
        plan = controller.plan
        if self._bar and self._bar.plan is plan:
            return self._bar
        no_confirm, no_end = why_refused(plan.finished), why_refused(controller.turn_left)
        # Enter never passes, and never ends a turn in which something is still open.
        is_end_next = bool(no_confirm) and not controller.would_pass and controller.is_blank
        buttons = [
            Button(
                "Cancel",
                functools.partial(self.adopt, controller.cancelled),
                "cross",
                tip="Cancel all that is not yet confirmed.",
                why_not=why_refused(controller.cancelled),
                icon_only=True,
            ),
            Button(
                "Pass" if controller.would_pass else "End turn",
                functools.partial(self._leave_turn, controller),
                key="enter" if is_end_next else "",
                tip="Take no action. Deliveries and machines stay open."
                if controller.would_pass
                else "",
                why_not=no_end,
                is_primary=is_end_next,
            ),
            Button(
                "Confirm",
                lambda: self._commit(plan.finished()),
                "check",
                "" if is_end_next else "enter",
                why_not=no_confirm,
                is_primary=True,
            ),
        ]
        machines = Button(
            f"Run machines ${plan.state.player.perks.machine_phase_fee}",
            functools.partial(self.adopt, controller.machine_phase),
            why_not=why_refused(controller.machine_phase),
            is_primary=True,
            size=theme.SMALL,
        )
        self._bar = _Bar(plan, prompt_for(plan), buttons, machines, self._items(plan))
        return self._bar

    def _items(self, plan: Plan) -> str:
        steps, names = (unless_refused(plan.bought) or plan).steps, self.manager.setup.names
        paid = (step for step in steps if step.before.player.cash != step.after.player.cash)
        lines = [self.rules.describe(s.before, s.action, s.events, names) for s in paid]
        return "\n".join(["Once confirmed:", *lines])

    def buttons(self) -> list[Button]:
        actions = {"Menu": super().back, "Hint": self._ask_for_whole_hint}
        return [
            dataclasses.replace(button, on_click=actions.get(button.label, button.on_click))
            for button in super().buttons()
        ]

    def _ask_for_whole_hint(self) -> None:
        if self.hint_reason != "Thinking…":
            self.hint_reason = "Thinking…"
            self.ask(jobs.whole_hint, lambda hint: self.lay_out(*hint))

    def lay_out(self, actions: Sequence[act.Action], reason: str) -> None:
        """Shows an action on the table, as a plan to confirm or cancel."""
        picking, first = self._hurry(), next(iter(actions), None)
        if picking is None:
            return
        plan = Plan.at_start(self.rules, self.state)
        if isinstance(first, act.EndTurn):
            picking.controller.want_place(first.place)
        elif isinstance(first, act.PlaceTanks):
            plan = dataclasses.replace(plan, tanks=first.counts)
        elif first != act.Pass():
            plan = plan.then(*actions)
        picking.adopt(plan)
        self.hint_reason = reason

    # The screen.

    def show_result(self) -> None:
        self.app.push(ScoreDialog(self.app, self.recorded_game))

    def update(self, elapsed_s: float) -> None:
        if self.picking and not self.is_animating:
            self.picking.update()
        super().update(elapsed_s)
        if self._hand_over_s > 0:
            self._hand_over_s -= elapsed_s
            self.app.redraw()

    def handle(self, event: Input) -> None:
        if isinstance(event, Click):
            self._hurry()
            self._hand_over_s = 0
            self.hint_reason = "" if self.picking else self.hint_reason
        if self.picking and not self.is_animating:
            self.picking.handle(event)
        else:
            self.scene.handle(event)

    def back(self) -> None:
        picking, viewport = self.picking, self.scene.viewport
        if picking and picking.menu:
            picking.menu = None
        elif picking and picking.plan.held and not isinstance(picking.plan.held, at.HandTile):
            picking.adopt(picking.plan.holding(None))
        elif picking and not picking.controller.is_blank:
            picking.adopt(picking.controller.cancelled())
        elif any(pane.aim != pane.home for pane in viewport.panes):
            viewport.go_to("Overview")
            viewport.fit_network()
        else:
            super().back()

    def draw_guide(self, ui: Ui) -> None:
        """A lesson's own panel goes here, under whatever follows the pointer."""

    def draw_prompt(self, ui: Ui) -> None:
        log, panel = prompt_bar.panels(ui.window)
        self._draw_log(ui, log)
        if self.picking is None:
            self._draw_waiting(ui, panel)
            return
        seat, controller = self.state.turn.seat, self.picking.controller
        shown, name = self._bar_of(controller), self.manager.setup.names[seat]
        ui.panel(panel, theme.faded(theme.GOLD, 0.75), 1.5)
        cancel, *others = shown.buttons
        right = prompt_bar.draw_buttons(ui, panel, [cancel, self.undo_button(), *others])
        slot = Rect(
            right - prompt_bar.SLOT_WIDTH - 8,
            panel.y + 12,
            prompt_bar.SLOT_WIDTH,
            panel.height - 24,
        )
        if shown.plan.cost:
            prompt_bar.draw_cost(ui, slot, shown.plan, shown.items)
        elif (
            self.state.stage is PromptKind.TURN
            and controller.is_blank
            and len(controller.places) > 1
        ):
            prompt_bar.draw_places(ui, slot, controller)
        else:
            slot = slot._replace(x=right)
        prompt_bar.draw_words(
            ui, panel._replace(width=slot.x - panel.x - 8), shown.prompt, seat, name
        )
        if shown.plan.state.player.network.machines:
            place = Rect(ui.window.right - 186, hud.TABS_TOP, 174, hud.TABS_HEIGHT)
            shown.machine_button.draw(ui, place)
        self.picking.draw(ui)
        if self._hand_over_s > 0:
            prompt_bar.draw_hand_over(ui, seat, name)

    def _draw_waiting(self, ui: Ui, panel: Rect) -> None:
        ui.panel(panel)
        seat, names = self.manager.actor, self.manager.setup.names
        buttons = [self.undo_button()]
        if self.manager.result:
            buttons.append(Button("Scores", self.show_result, key="enter", is_primary=True))
        right = prompt_bar.draw_buttons(ui, panel, buttons)
        if seat is None:
            prompt = Prompt(prompt_text(self.rules.config, self.state).removesuffix("."), "")
        else:
            doing = "is thinking…" if self.thinking_seat is not None else "is playing"
            prompt = Prompt(f"{names[seat]} {doing}", self._latest_deed(seat))
        name = "" if seat is None else names[seat]
        prompt_bar.draw_words(ui, panel._replace(width=right - panel.x - 8), prompt, seat, name)

    def _latest_deed(self, seat: int) -> str:
        for step in self.manager.steps[-1:]:
            if step.seat == seat:
                names = self.manager.setup.names
                return self.rules.describe(step.before, step.move.action, step.events, names)
        return ""

    def _draw_log(self, ui: Ui, panel: Rect) -> None:
        if self._log[0] is not self.state:
            self._log = self.state, log.latest_turns(self.manager.steps, _LOG_LINES)
        ui.panel(panel)
        entries, names = self._log[1], self.manager.setup.names
        lines = [text if seat is None else f"{names[seat]} {text}" for seat, text in entries]
        tip = "\n".join([*lines, "Click for the whole game, step by step."])
        ui.add(Control(panel, "Log", self._open_log, tip, key="l"))
        log.draw_latest(ui, panel, entries, names)

    def _open_log(self) -> None:
        self.app.push(log.LogDialog(self.app, self.manager))


def _lack(state: PipelineState, index: int) -> str:
    contract = state.player.contracts[index]
    missing = (ask for ask, given in zip(contract.asks, contract.filled, strict=True) if not given)
    return f"Contract {index + 1} still needs {barrels_text(missing)}."
