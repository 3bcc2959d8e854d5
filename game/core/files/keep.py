"""Small files that we keep for the user, such as settings: written whole, never lost."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import yaml

from game.core.errors import BadInput
from game.core.files.load import read_document
from game.core.files.models import Model, validate

M = TypeVar("M", bound=Model)


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (folder / f"{stem}{ending}{suffix}" for ending in endings)
    return next(path for path in paths if not os.path.lexists(path))


@contextlib.contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{path.stem}-{os.getpid()}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror or error}", path) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def as_yaml(model: Model) -> str:
    data = model.model_dump(mode="json", by_alias=True)
    is_flat = not any(isinstance(value, dict | list) for value in data.values())
    return yaml.safe_dump(
        data, sort_keys=False, default_flow_style=False if is_flat else None, width=100
    )


def keep(model: Model, path: Path) -> None:
    with written_whole(path) as draft:
        draft.write_text(as_yaml(model), encoding="utf-8")


def load_kept(model: type[M], path: Path) -> tuple[M, str]:
    """The file's model, or the defaults. A damaged file is set aside, with a notice to show."""
    if not os.path.lexists(path):
        return model(), ""
    try:
        return validate(model, read_document(path)), ""
    except BadInput as damage:
        aside = unused_path(path.parent, path.name, ".damaged")
        try:
            path.rename(aside)
        except OSError:
            return model(), f"{damage}\nThe defaults are used instead."
        return model(), f"{damage}\nThe file was set aside as {aside.name}; the defaults are used."
