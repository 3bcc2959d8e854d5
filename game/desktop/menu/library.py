"""The list of recorded games."""

import functools
from pathlib import Path

from game.catalog import GAME_NAMES, find_game
from game.core.errors import BadInput
from game.core.paths import records_folder
from game.core.records.format import SUFFIX
from game.core.records.library import delete_record, record_paths, rename_record
from game.core.records.recorded_game import RecordedGame
from game.core.words import counted, listed, winners_text
from game.core.worker import Job
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.registry import find_frontend, open_play_screen
from game.desktop.menu.thumbnails import Thumbnails, load_thumbnail, modified_s
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui, paint_image
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.viewer.jobs import Heading, Summary, headings_of, summarise
from game.desktop.viewer.review import has_review, review_button, why_not_yet
from game.desktop.viewer.screen import open_review, open_viewer
from game.desktop.window.dialogs import Dialog, Message, Question, TextPrompt
from game.desktop.window.file_dialog import FileDialog, date_text
from game.desktop.window.screen import App

_WIDTH = 1240
_ROW_HEIGHT = 114
_ROWS = 5
_SEARCH_HEIGHT = BUTTON_HEIGHT + 12
_PICTURE = (176, 99)
_BUTTONS_WIDTH = 340
_HEADINGS_A_JOB = 12


def resume_game(app: App, path: Path) -> None:
    try:
        open_play_screen(app, RecordedGame.resume(path, find_game))
    except BadInput as problem:
        app.push(Message(app, "This game cannot be continued", str(problem)))


def _resume_network_game(app: App, path: Path) -> None:
    from game.desktop.net.lobby import carry_on  # Slow to import, and seldom needed.

    carry_on(app, path)


class Library(Dialog):
    """The worker reads every record's heading, and plays through only those in sight."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._paths = record_paths()
        self._headings: dict[Path, Heading | Exception] = {}
        self._words: dict[Path, str] = {}
        self._summaries: dict[Path, Summary | Exception | None] = {}
        self._thumbnails = Thumbnails()
        self._games = {"": "All"} | {name: find_game(name).title for name in GAME_NAMES}
        self._is_reading = False
        self._filter("", "")

    def update(self, elapsed_s: float) -> None:
        if self._thumbnails.poll():
            self.app.redraw()
        if not self._is_reading and len(self._headings) < len(self._paths):
            self._is_reading = True
            paths = [path for path in self._paths if path not in self._headings][:_HEADINGS_A_JOB]

            def failed(failure: Exception) -> None:
                self._take_headings(dict.fromkeys(paths, failure))

            self.submit(Job(headings_of, (paths,), self._take_headings, failed))

    def draw(self, ui: Ui) -> None:
        buttons = [
            Button("Open a file…", self._ask_for_file),
            Button("Back", self.back, key="enter", is_primary=True),
        ]
        room = self.frame(
            ui, "Recorded games", _WIDTH, _SEARCH_HEIGHT + _ROWS * _ROW_HEIGHT, buttons
        )
        self._draw_filters(ui, room._replace(height=BUTTON_HEIGHT))
        rows, unread = self._rows(), len(self._paths) - len(self._headings)
        count = f"{sum(map(len, rows)):,} of {counted(len(self._paths), 'record')}"
        note = f"{count}, and {unread:,} still to read" if unread else count
        ui.text(room.x, room.bottom + 44, note if self._paths else "", colour=theme.MUTED)
        if not (rows or unread):
            note = "No record matches." if self._paths else "Every game that you play is kept here."
            ui.text(*room.centre, note, theme.PROMPT, theme.MUTED, align="centre")
        shelf = Rect(room.x, room.y + _SEARCH_HEIGHT, room.width, _ROWS * _ROW_HEIGHT + 1)
        for index, row in self._scroll.rows(ui, shelf, len(rows), _ROW_HEIGHT):
            self._draw_row(ui, row._replace(height=_ROW_HEIGHT - 7), rows[index])

    def close(self) -> None:
        self._thumbnails.close()

    def _draw_filters(self, ui: Ui, row: Rect) -> None:
        field, games = row.columns(2, 16)
        hint = "Search names, players, seeds and dates"
        search = functools.partial(self._filter, self._game)
        widgets.text_field(
            ui, field, "Search", self._search, search, hint, 200, lambda: None, has_first_focus=True
        )
        widgets.choice(ui, games, self._games, self._game, lambda g: self._filter(g, self._search))

    def _filter(self, game_name: str, search: str) -> None:
        self._game, self._search, self._scroll = game_name, search, widgets.Scroll()

    def _take_headings(self, headings: dict[Path, Heading | Exception]) -> None:
        self._is_reading = False
        for path in filter(self._paths.__contains__, headings):
            self._headings[path] = headings[path]
            self._words[path] = _words_of(path, headings[path]).casefold()

    def _rows(self) -> list[list[Path]]:
        """A row is one record, or all those of a game that has many, until they are asked for."""
        words, rows = self._search.casefold().split(), dict[object, list[Path]]()
        # "level 3" means that, where there is one, and not any level played at 3 o'clock.
        if len(words) > 1 and any(" ".join(words) in text for text in self._words.values()):
            words = [" ".join(words)]
        for path in filter(self._headings.__contains__, self._paths):
            heading = self._headings[path]
            name = heading.setup.game.name if isinstance(heading, Heading) else ""
            if self._game in ("", name) and all(word in self._words[path] for word in words):
                is_folded = name and not (self._game or words) and find_frontend(name).match_name
                rows.setdefault(name if is_folded else path, []).append(path)
        return list(rows.values())

    def _summary(self, path: Path) -> Summary | Exception | None:
        heading = self._headings[path]
        if not isinstance(heading, Heading):
            return heading
        if path not in self._summaries:
            self._summaries[path] = None
            keep = functools.partial(self._summaries.__setitem__, path)
            progress_text = find_frontend(heading.setup.game.name).progress_text
            self.submit(Job(summarise, (path, progress_text), keep, keep))
        return self._summaries[path]

    def _draw_row(self, ui: Ui, row: Rect, paths: list[Path]) -> None:
        ui.box(row, theme.WELL, 12)
        path, frame = paths[0], Rect(row.x + 4, row.y + 4, *_PICTURE)
        ui.box(frame, theme.BUTTON_BOTTOM, 6)
        heading, summary = self._headings[path], self._summary(path)
        if isinstance(summary, Summary) and (picture := self._thumbnails.picture_of(path)):
            ui.picture(frame, paint_image, load_thumbnail, picture, modified_s(picture))
        upper = Rect(row.right - _BUTTONS_WIDTH - 12, row.y + 9, _BUTTONS_WIDTH, BUTTON_HEIGHT)
        room = Rect(frame.right + 18, row.y, upper.x - frame.right - 34, row.height)
        if len(paths) > 1 and isinstance(heading, Heading):
            game, count = heading.setup.game, counted(len(paths), "record")
            _draw_lines(ui, room, game.title, "", (count, f"The latest is {_title(heading)}"))
            show = Button("Show them", functools.partial(self._filter, game.name, ""), "list")
            show.draw(ui, upper.moved(0, 24))
            return
        _draw_record(ui, room, path, heading, summary)
        first, left, right = upper.columns(3, 6)
        if isinstance(summary, Summary):
            if summary.result is None:
                resume = _resume_network_game if summary.setup.seed_hash else resume_game
                Button("Continue", lambda: resume(self.app, path)).draw(ui, first)
            if has_review(summary.setup):
                why_not = why_not_yet(summary.setup, summary.result)
                review_button(lambda: open_review(self.app, path), why_not, key="").draw(ui, left)
            Button("Watch", lambda: open_viewer(self.app, path), "play").draw(ui, right)
        is_online = isinstance(summary, Summary) and summary.setup.seed_hash and not summary.result
        why_not = (
            "A network game is found again by its name, until it is over." if is_online else ""
        )
        rename = Button("Rename", lambda: self._ask_for_name(path), why_not=why_not)
        rename.draw(ui, left.moved(0, 47))
        Button("Delete", lambda: self._ask_to_delete(path)).draw(ui, right.moved(0, 47))

    def _ask_for_file(self) -> None:
        app, watch = self.app, functools.partial(open_viewer, self.app)
        start = records_folder()
        app.push(FileDialog(app, "Open a record", "Watch", "records", (SUFFIX,), watch, "", start))

    def _ask_for_name(self, path: Path) -> None:
        def rename(name: str) -> None:
            self._replace(path, rename_record(path, name))

        self.app.push(
            TextPrompt(self.app, "Rename the record", "Name", "Rename", path.stem, rename)
        )

    def _ask_to_delete(self, path: Path) -> None:
        def delete() -> None:
            try:
                delete_record(path)
            except BadInput as problem:
                self.app.push(Message(self.app, "The record was not deleted", str(problem)))
            else:
                self._replace(path)

        text = f"{path}\nThe game and its bookmarks will be gone for good."
        self.app.push(Question(self.app, "Delete this record?", text, "Delete", delete))

    def _replace(self, old: Path, *new: Path) -> None:
        index, heading = self._paths.index(old), self._headings.pop(old)
        del self._words[old]
        self._paths[index : index + 1] = new
        self._summaries.pop(old, None)
        self._thumbnails.forget(old)
        self._take_headings(dict.fromkeys(new, heading))


def _title(heading: Heading) -> str:
    setup = heading.setup
    match_name = find_frontend(setup.game.name).match_name
    name = match_name(setup.config) if match_name else setup.game.title
    return heading.trial.title if heading.trial else name


def _words_of(path: Path, heading: Heading | Exception) -> str:
    """All that a search looks through."""
    words = [path.name, date_text(modified_s(path))]
    if isinstance(heading, Heading):
        setup = heading.setup
        words += [setup.game.title, _title(heading), *setup.names]
        words += [] if setup.seed_hash else [f"seed {setup.seed}"]
        words += [heading.trial.factors_text] if heading.trial else []
    return " ".join(words)


def _ending(summary: Summary) -> str:
    setup, result = summary.setup, summary.result
    if result is None:
        return "" if setup.game.is_always_practice else "Not finished"
    return winners_text(result.winners, setup.names) if len(setup.names) > 1 else "Finished"


def _draw_record(
    ui: Ui,
    room: Rect,
    path: Path,
    heading: Heading | Exception,
    summary: Summary | Exception | None,
) -> None:
    date = date_text(modified_s(path))
    if isinstance(summary, Exception) or isinstance(heading, Exception):
        cause = f"{summary.place}: {summary.cause}" if isinstance(summary, BadInput) else summary
        _draw_lines(ui, room, path.name, date, ("", str(cause).lstrip(": ")), theme.BAD)
        return
    setup, result = heading.setup, summary and summary.result
    players, outcome, file = listed(setup.names), "", path.name
    if summary:
        score_text = find_frontend(setup.game.name).score_text
        scores = zip(setup.names, map(score_text, summary.scores), strict=False)
        players = " · ".join(f"{name}: {score}" for name, score in scores) or players
        progress = summary.progress or counted(summary.actions, "action")
        outcome = " · ".join(filter(None, (_ending(summary), progress)))
        file = f"Seed {'secret' if summary.seed is None else summary.seed} · {file}"
    lines = heading.trial.factors_text if heading.trial else players, outcome, file
    date += " · practice" if setup.practice and not setup.game.is_always_practice else ""
    _draw_lines(ui, room, _title(heading), date, lines, theme.GOLD if result else theme.MUTED)


def _draw_lines(
    ui: Ui, room: Rect, title: str, date: str, lines: tuple[str, ...], colour: str = theme.MUTED
) -> None:
    """The second of the lines takes the colour. Pointing shows them uncut."""
    ui.add(Control(room, tip="\n".join(filter(None, (title, *lines)))[:1000]))
    x = ui.text(room.x, room.y + 19, title, 19, weight=theme.BOLD, max_width=room.width - 260)
    ui.text(x + 14, room.y + 20, date, theme.SMALL, theme.MUTED)
    for index, (line, ink) in enumerate(
        zip(lines, (theme.TEXT, colour, theme.MUTED), strict=False)
    ):
        ui.text(room.x, room.y + 45 + 22 * index, line, theme.SMALL, ink, max_width=room.width)
