"""Text fields that hold a number, and pass it on as it is typed."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui

FIELD_HEIGHT = 58

_CAPTION_HEIGHT = 22
_LONGEST_TEXT = 16


@dataclass(frozen=True)
class NumberField:
    label: str
    value: float
    on_value: Callable[[float], object]
    least: float
    most: float
    is_whole: bool = False


class NumberFields:
    """Keeps the text of the one that has the focus. The others show their value."""

    def __init__(self) -> None:
        self.problem = ""
        self._label = self._text = ""

    def draw(self, ui: Ui, rect: Rect, field: NumberField) -> None:
        decimals = 2 if abs(field.value) >= 1 else 4
        text = np.format_float_positional(round(field.value, decimals) + 0.0, trim="-")
        if not ui.controls.is_editing(field.label):
            if field.label == self._label:
                self._label = self.problem = ""
        elif field.label == self._label:
            text = self._text
        else:
            # A click selects it all, as a key does: a number is typed anew more often than edited.
            self._label, self._text, self.problem = field.label, text, ""
            ui.controls.editor = None
        colour = theme.BAD if self.problem and field.label == self._label else theme.MUTED
        ui.text(rect.x + 2, rect.y + 10, field.label, theme.SMALL, colour, max_width=rect.width)
        box = Rect(rect.x, rect.y + _CAPTION_HEIGHT, rect.width, FIELD_HEIGHT - _CAPTION_HEIGHT - 2)
        edit = functools.partial(self._edit, field)
        widgets.text_field(ui, box, field.label, text, edit, max_length=_LONGEST_TEXT)

    def _edit(self, field: NumberField, text: str) -> None:
        self._label, self._text = field.label, text
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            value = float("nan")
        if field.least <= value <= field.most and (value.is_integer() or not field.is_whole):
            self.problem = ""
            field.on_value(value)
        else:
            kind = "a whole number" if field.is_whole else "a number"
            limits = (
                np.format_float_positional(end, trim="-") for end in (field.least, field.most)
            )
            self.problem = f"{field.label} takes {kind} from {' to '.join(limits)}."
