"""What each thing on a puzzle's board is called, and what it does."""

from typing import NamedTuple

from game.puzzles.board import Content, Destination, Form, Mount, Pipe, Source, Terrain


class Explanation(NamedTuple):
    title: str
    text: str


_FORMS = {
    Form.STRAIGHT: "",
    Form.ELBOW: "",
    Form.CROSSING: "Water goes straight across. It is the same every way round.",
    Form.DOUBLE_ELBOW: "Two separate bends.",
}
_MOUNTS = {
    Mount.TURNS: "Click to turn it.",
    Mount.FIXED: "It is bolted down, and will not turn.",
    Mount.MOVABLE: "It turns, and can be carried to any empty cell.",
}
_ONE_WAY = "Water runs only the way of the arrow."
_GROUND = {
    Terrain.EMPTY: Explanation("Empty cell", "Only a movable piece can go here."),
    Terrain.BLOCKED: Explanation("Blocked cell", "Nothing gets through, and nothing can go here."),
}


def explain(content: Content) -> Explanation:
    match content:
        case Source():
            return Explanation("Source", "The water starts here.")
        case Destination():
            return Explanation("Destination", "Lead the water into its open side.")
        case Pipe():
            return _explain_pipe(content)
    return _GROUND[content]


def clock_text(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def _explain_pipe(piece: Pipe) -> Explanation:
    is_plain = piece.mount is Mount.TURNS
    names = [
        "" if is_plain else piece.mount.value,
        "one-way" if piece.one_way else "",
        piece.form.value,
    ]
    sentences = [_FORMS[piece.form], _ONE_WAY if piece.one_way else ""]
    if piece.form is not Form.CROSSING:
        sentences.append(_MOUNTS[piece.mount])
    elif piece.mount is Mount.MOVABLE:
        sentences.append("It can be carried to any empty cell.")
    return Explanation(
        " ".join(filter(None, names)).capitalize(), " ".join(filter(None, sentences))
    )
