"""A game of tummple! drawn from its state."""

import contextlib
from dataclasses import replace

from game.blocks.events import PiecePlaced
from game.blocks.falls import Aftermath, progress_of
from game.blocks.pieces import Kind, Piece
from game.blocks.placement import Place
from game.core.game import MatchSetup
from game.core.turns import Step
from game.desktop.blocks.aiming import hit_under
from game.desktop.blocks.piece_meshes import set_placement
from game.desktop.blocks.pose_tracks import Placement
from game.desktop.blocks.tabletop import Tabletop
from game.desktop.common import theme
from game.desktop.common.inputs import Hover, Input
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import Animation
from game.desktop.tummple import die, hud
from game.desktop.tummple.animations import Placing, Rolling, Still, TummpleMoment
from game.desktop.tummple.places import Places
from game.desktop.tummple.supplies import Supplies
from game.desktop.ui.painter import Ui
from game.desktop.window.screen import App
from game.tummple.actions import Action, ArrangeBase
from game.tummple.base import base_pieces
from game.tummple.die import sides_of
from game.tummple.rolling import Roll
from game.tummple.rules import TummpleRules
from game.tummple.state import TummpleState
from game.tummple.structure import Closed

ANNOUNCEMENT_S = 0.6

_EXPLANATIONS = {
    Kind.BASE: "A base piece. It is not glued down, and is never taken.",
    Kind.WHITE: "A white tump. No new piece may touch it.",
    Kind.YELLOW: "A yellow tump. Nothing more may go on the brick under it.",
}


class TummpleScene(Tabletop):
    def __init__(self, app: App, setup: MatchSetup) -> None:
        super().__init__(app, setup)
        self.rules = TummpleRules(self.config, len(setup.players))
        self.moment = TummpleMoment(self.rules.initial())
        self.thinking_seat: int | None = None
        self._places = Places(self.config)
        self._supplies = Supplies(self.stage.root, self.config, setup.names)
        self._die = die.put_die(
            self.stage.root, sides_of(self.config.die), self._places.die_radius_mm
        )
        self._die_placement: Placement | None = None
        self._at_rest = self.moment.state
        self._closed: dict[int, Closed] = {}
        self._explanation: tuple[Rect, str] | None = None

    def show(self, state: TummpleState) -> None:
        self._at_rest, self._explanation = state, None
        self._closed = self.rules.closed_pieces(state)
        self.orbit.take_in(state.pieces)
        self._present(TummpleMoment(state, die=self._resting_die(state)))

    def show_base(self, arrangement: ArrangeBase) -> None:
        """A base that is still being arranged."""
        self._present(
            TummpleMoment(replace(self._at_rest, pieces=base_pieces(self.config, arrangement)))
        )

    def animation(self, step: Step) -> Animation:
        outcome = step.move.outcome
        if isinstance(outcome, Roll) and outcome.throws and self._die_placement:
            is_calm = self.app.settings.reduced_motion
            return Rolling(self._present, step, self._die_placement, self._places, is_calm)
        placed = [event.piece for event in step.events if isinstance(event, PiecePlaced)]
        if not (placed and isinstance(outcome, Aftermath)):
            return Still(self._present, TummpleMoment(step.after), ANNOUNCEMENT_S)
        placing = self._placing(step.before, placed[0])
        # Damaged keyframes cost only the motion: the events still say how it ended.
        with contextlib.suppress(ValueError):
            for progress in progress_of(outcome):
                placing.add(progress)
        placing.complete(step)
        return placing

    def live_animation(self, state: TummpleState, action: Place) -> Placing:
        return self._placing(state, self.rules.ghost(state, action).piece)

    def suggest(self, state: TummpleState, action: Action | None) -> None:
        piece = self.rules.ghost(state, action).piece if isinstance(action, Place) else None
        self.ghost.show(piece, theme.GOLD)
        if isinstance(action, ArrangeBase):
            self.show_base(action)

    def handle(self, event: Input) -> None:
        super().handle(event)
        if isinstance(event, Hover) and self.moment.state is self._at_rest:
            self._explain(event.x, event.y)
        else:
            self._explanation = None

    def draw(self, ui: Ui) -> None:
        state = self.moment.state
        hud.draw_logo(ui, state)
        hud.draw_players(ui, self.setup, state, self.thinking_seat)
        hud.draw_die(ui, state, self.moment.note)
        hud.draw_box(ui, state.box)
        if self._explanation:
            ui.tooltip(*self._explanation)

    def _explain(self, x: float, y: float) -> None:
        self._explanation = None
        if hit := hit_under(self.rules.structure(self._at_rest), self.camera, x, y):
            piece = self._at_rest.pieces[hit.index]
            closed = self._closed.get(piece.id)
            if text := closed.reason if closed else _EXPLANATIONS.get(piece.kind):
                self._explanation = Rect.around(x, y, 40, 50), text

    def _placing(self, state: TummpleState, piece: Piece) -> Placing:
        by_hand = self.setup.players[state.seat].bot is None
        is_calm = self.app.settings.reduced_motion
        return Placing(self._present, state, piece, self._places, is_calm, by_hand)

    def _resting_die(self, state: TummpleState) -> Placement:
        """It stays as it fell, if that shows the right face."""
        sides = sides_of(self.config.die)
        showing = [side for side, face in enumerate(sides) if state.face in (face, None)] or [0]
        rests = [die.lying_on(side, self._places) for side in showing]
        return self._die_placement if self._die_placement in rests else rests[0]

    def _present(self, moment: TummpleMoment) -> None:
        self.moment = moment
        state = moment.state
        self.show_pieces(state.pieces, moment.moving, self._closed)
        if self._supplies.show(state.box, state.hands):
            self.stage.changed()
        if moment.die and moment.die != self._die_placement:
            self._die_placement = moment.die
            set_placement(self._die, moment.die)
            self.stage.changed()
