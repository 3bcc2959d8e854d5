"""Bots that users write. Only a command line can name one: no file ever leads here."""

import contextlib
import dataclasses
import functools
import importlib
import importlib.util
import pkgutil
import random
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from game.core.chance import derive
from game.core.errors import BadInput, Refused, RunFailed
from game.core.files import frozen
from game.core.files.frozen import UNCHANGEABLE
from game.core.game import Game
from game.core.paths import user_path
from game.core.players import BOT_PREFIX
from game.core.rules import AnyRules
from game.core.words import shortened

_OURS = (__file__, frozen.__file__)


@dataclasses.dataclass(frozen=True)
class OwnBot:
    """Stands between the turn manager and a user's class, and says clearly what went wrong."""

    source: str  # A Python file, or an importable module.
    class_name: str

    def __call__(self) -> "OwnBot":
        return self

    def choose(self, rules: AnyRules, state: object, generator: random.Random) -> object:
        name = f"The bot {self.class_name} of {self.source}"
        bot_class, config = _load(self.source, self.class_name), vars(rules).get("config")
        try:
            with _as_bot(self.source):
                action = bot_class().choose(rules, state, generator)
            if vars(rules).get("config") is not config:
                raise TypeError(UNCHANGEABLE)
        except (Exception, SystemExit) as error:
            raise RunFailed(f"{name} raised {_told(error)}") from None
        try:
            # Through its text form, so that the record will mean just what was played.
            action = rules.parse_action(str(action))
            rules.check(state, action)
        except Refused as refusal:
            chosen = shortened(str(action))
            raise RunFailed(f"{name} chose {chosen!r}, which is illegal: {refusal}") from None
        return action


def with_own_bots(game: Game, entries: Sequence[str]) -> tuple[Game, list[str]]:
    """Loads entries such as `bot:greedy.py:Greedy`. Gives a game that knows them by short names."""
    bots, renamed = dict(game.bots), []
    for entry in map(str.strip, entries):
        source, _, class_name = entry[len(BOT_PREFIX) :].rpartition(":")
        if entry.lower().startswith(BOT_PREFIX) and source:
            _load(source, class_name)
            bot, name = OwnBot(source, class_name), class_name.lower()
            while bots.get(name, bot) != bot:
                name = f"own {name}"
            bots[name], entry = bot, BOT_PREFIX + name
        renamed.append(entry)
    return dataclasses.replace(game, bots=bots), renamed


@functools.cache
def _load(source: str, class_name: str) -> Any:
    is_file = source.lower().endswith(".py")
    if is_file and not user_path(source).is_file():
        raise BadInput("there is no such file for a bot", source)
    try:
        with _as_bot(source):
            module = _run_file(source) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise BadInput(f"the bot cannot be loaded: {_told(error)}", source) from None
    bot_class = getattr(module, class_name, None)
    if not callable(getattr(bot_class, "choose", None)):
        raise BadInput(f"there is no class {class_name!r} with a method `choose`", source)
    return bot_class


@contextlib.contextmanager
def _as_bot(source: str) -> Iterator[None]:
    """Lets a bot import the files beside it, which neither we nor another bot then see."""
    folder, names, modules = _surroundings(source)
    sys.path[:0] = folder
    sys.modules.update(modules)
    try:
        # What a bot prints must not end up among the lines of JSON.
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        for entry in set(folder) & set(sys.path):
            sys.path.remove(entry)
        for name in [name for name in sys.modules if name.partition(".")[0] in names]:
            modules[name] = sys.modules.pop(name)


@functools.cache
def _surroundings(source: str) -> tuple[list[str], set[str], dict[str, ModuleType]]:
    """A bot's folder, the modules there that hide none of ours, and those that it has loaded."""
    if not source.lower().endswith(".py"):
        return [], set(), {}
    folder = user_path(source).resolve().parent
    names = {module.name for module in pkgutil.iter_modules([folder])}
    return [str(folder)], names - sys.modules.keys(), {}


def _run_file(source: str) -> object:
    name = f"own_bot_{derive(ascii(source)):x}"
    specification = importlib.util.spec_from_file_location(name, user_path(source))
    if specification is None or specification.loader is None:
        raise ImportError("this is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def _told(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if f.filename not in _OURS and "importlib" not in f.filename]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{place}"
