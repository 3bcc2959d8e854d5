"""A game of tummple! drawn from its state."""

import contextlib
from dataclasses import replace

from game.core.game import Terms
from game.core.turns import Step
from game.desktop import theme
from game.desktop.app import App
from game.desktop.inputs import Hover, Input
from game.desktop.rect import Rect
from game.desktop.scene import Animation
from game.desktop.tummple import die, hud
from game.desktop.tummple.animations import Placing, Rolling, Still, Tableau
from game.desktop.tummple.controller import hit_under
from game.desktop.tummple.furniture import Supplies
from game.desktop.tummple.places import Places
from game.desktop.tummple.reel import Placement
from game.desktop.tummple.tabletop import Tabletop
from game.desktop.tummple.woodwork import set_placement
from game.desktop.ui.ui import Ui
from game.tummple.actions import Action, ArrangeBase, Place
from game.tummple.base import base_pieces
from game.tummple.collapse import Aftermath, progress_of
from game.tummple.events import PiecePlaced
from game.tummple.pieces import Kind, Piece
from game.tummple.rolling import Roll
from game.tummple.rules import TummpleRules
from game.tummple.state import State
from game.tummple.structure import Closed

ANNOUNCEMENT_S = 0.6

_EXPLANATIONS = {
    Kind.BASE: "A base piece. It is not glued down, and is never taken.",
    Kind.WHITE: "A white tump. No new piece may touch it.",
    Kind.YELLOW: "A yellow tump. Nothing more may go on the brick under it.",
}


class TummpleScene(Tabletop):
    def __init__(self, app: App, terms: Terms) -> None:
        super().__init__(app, terms)
        self.rules = TummpleRules(self.config, len(terms.players))
        self.tableau = Tableau(self.rules.initial())
        self.thinking_seat: int | None = None
        self._places = Places(self.config)
        self._supplies = Supplies(self.stage.root, self.config, terms.names)
        self._die = die.put_die(self.stage.root, self.config.die.sides, self._places.die_radius_mm)
        self._die_placement: Placement | None = None
        self._at_rest = self.tableau.state
        self._closed: dict[int, Closed] = {}
        self._explanation: tuple[Rect, str] | None = None

    def show(self, state: State) -> None:
        self._at_rest, self._explanation = state, None
        self._closed = self.rules.closed_pieces(state)
        self.orbit.take_in(state.pieces)
        self._present(Tableau(state, die=self._resting_die(state)))

    def show_base(self, arrangement: ArrangeBase) -> None:
        """A base that is still being arranged."""
        self._present(Tableau(replace(self._at_rest, pieces=base_pieces(self.config, arrangement))))

    def animation(self, step: Step) -> Animation:
        outcome = step.move.outcome
        if isinstance(outcome, Roll) and outcome.throws and self._die_placement:
            is_calm = self.app.settings.reduced_motion
            return Rolling(self._present, step, self._die_placement, self._places, is_calm)
        placed = [event.piece for event in step.events if isinstance(event, PiecePlaced)]
        if not (placed and isinstance(outcome, Aftermath)):
            return Still(self._present, Tableau(step.after), ANNOUNCEMENT_S)
        placing = self._placing(step.before, placed[0])
        # Damaged keyframes cost only the motion: the events still say how it ended.
        with contextlib.suppress(ValueError):
            for progress in progress_of(outcome):
                placing.add(progress)
        placing.complete(step)
        return placing

    def live_animation(self, state: State, action: Place) -> Placing:
        return self._placing(state, self.rules.ghost(state, action).piece)

    def suggest(self, state: State, action: Action | None) -> None:
        piece = self.rules.ghost(state, action).piece if isinstance(action, Place) else None
        self.ghost.show(piece, theme.GOLD)
        if isinstance(action, ArrangeBase):
            self.show_base(action)

    def handle(self, event: Input) -> None:
        super().handle(event)
        if isinstance(event, Hover) and self.tableau.state is self._at_rest:
            self._explain(event.x, event.y)
        else:
            self._explanation = None

    def draw(self, ui: Ui) -> None:
        state = self.tableau.state
        hud.draw_logo(ui, state)
        hud.draw_players(ui, self.terms, state, self.thinking_seat)
        hud.draw_die(ui, state, self.tableau.note)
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

    def _placing(self, state: State, piece: Piece) -> Placing:
        by_hand = self.terms.players[state.seat].bot is None
        is_calm = self.app.settings.reduced_motion
        return Placing(self._present, state, piece, self._places, is_calm, by_hand)

    def _resting_die(self, state: State) -> Placement:
        """It stays as it fell, if that shows the right face."""
        sides = self.config.die.sides
        showing = [side for side, face in enumerate(sides) if state.face in (face, None)] or [0]
        rests = [die.lying_on(side, self._places) for side in showing]
        return self._die_placement if self._die_placement in rests else rests[0]

    def _present(self, tableau: Tableau) -> None:
        self.tableau = tableau
        state = tableau.state
        self.show_pieces(state.pieces, tableau.moving, self._closed)
        if self._supplies.show(state.box, state.hands):
            self.stage.changed()
        if tableau.die and tableau.die != self._die_placement:
            self._die_placement = tableau.die
            set_placement(self._die, tableau.die)
            self.stage.changed()
