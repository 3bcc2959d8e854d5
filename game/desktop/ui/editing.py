"""The caret and the selection of a one-line text, and what each key does to them."""

import re
from dataclasses import dataclass

from game.desktop.common.inputs import Key, Typed
from game.desktop.ui import clipboard

_WORD = re.compile(r"\w+")
_WITH_SHIFT = {"insert": "v", "delete": "x"}


@dataclass
class LineEditor:
    """The selection lies between the anchor and the caret, both counted in letters."""

    text: str
    max_length: int
    anchor: int
    caret: int
    first_shown: int = 0

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    def move(self, to: int, selects: bool = False) -> None:
        self.caret = to
        if not selects:
            self.anchor = to

    def select_word(self) -> None:
        words = (word.span() for word in _WORD.finditer(self.text))
        around = (span for span in words if span[0] <= self.caret <= span[1])
        self.anchor, self.caret = next(around, (0, len(self.text)))

    def press(self, event: Key | Typed) -> None:
        if isinstance(event, Typed):
            self._replace(event.text)
        elif event.shift and event.name in _WITH_SHIFT:
            self._command(_WITH_SHIFT[event.name])
        elif event.name in ("backspace", "delete"):
            if self.anchor == self.caret:
                self.caret = self._beside(event.name == "delete", by_word=event.ctrl)
            self._replace("")
        elif event.name in ("arrow_left", "arrow_right"):
            is_forward = event.name == "arrow_right"
            if self.anchor != self.caret and not (event.shift or event.ctrl):
                self.move(self.selection[is_forward])
            else:
                self.move(self._beside(is_forward, by_word=event.ctrl), event.shift)
        elif event.name in ("home", "end"):
            self.move(0 if event.name == "home" else len(self.text), event.shift)
        elif event.ctrl:
            self._command(event.name)

    def _command(self, letter: str) -> None:
        start, end = self.selection
        if letter == "a":
            self.anchor, self.caret = 0, len(self.text)
        elif letter == "v" and (pasted := _one_line(clipboard.paste()[: 4 * self.max_length])):
            self._replace(pasted)
        elif letter in ("c", "x") and start < end:
            is_copied = clipboard.copy(self.text[start:end])
            if is_copied and letter == "x":
                self._replace("")

    def _beside(self, is_forward: bool, by_word: bool) -> int:
        if not by_word:
            return min(self.caret + 1, len(self.text)) if is_forward else max(self.caret - 1, 0)
        words = list(_WORD.finditer(self.text))
        if is_forward:
            return min((w.end() for w in words if w.end() > self.caret), default=len(self.text))
        return max((w.start() for w in words if w.start() < self.caret), default=0)

    def _replace(self, new: str) -> None:
        start, end = self.selection
        new = new[: max(0, self.max_length - len(self.text) + end - start)]
        self.text = self.text[:start] + new + self.text[end:]
        self.move(start + len(new))


def _one_line(text: str) -> str:
    spaced = re.sub(r"[^\S ]+", " ", text.strip("\r\n"))
    return "".join(letter for letter in spaced if letter.isprintable())
