"""What `tabletop stability` prints of loads, moving supports and thrust: fields, then tables."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from game.cli.output import print_table, say
from game.lab import Judgement
from physics.cracks import Crack
from physics.load_factor import LoadLimit
from physics.loads import weight_n
from physics.moving_supports import ending_in_words

Fields = dict[str, Any]
Namer = Callable[[int], str]

_DIGITS, _MM_DECIMALS = 6, 3
_CRACK_FIELDS = {"hinge": "hinges", "sliding": "sliding_joints", "open": "open_joints"}
_MOST_STAGES_SHOWN = 12


def analysis_fields(judgement: Judgement, load_factor: bool, thrust: bool) -> Fields:
    """The fields of each analysis that was asked for, or that the structure calls for."""
    fields = _limit(judgement.load_limit) if load_factor else {}
    if worst := judgement.worst_place:
        places = [
            {
                "piece": each.piece,
                "at_mm": _point(each.at_mm),
                "load_factor": _number(each.load_factor),
            }
            for each in judgement.load_places
        ]
        where = {"piece": worst.piece, "at_mm": _point(worst.at_mm)}
        fields |= {"worst_place": where | _limit(worst.limit), "load_places": places}
    if judgement.structure.is_asked_for_collapse:
        fields["collapse_at"] = _number(judgement.collapse_at)
        if judgement.stopped_at is not None:
            fields["stopped_at"] = _number(judgement.stopped_at)
        structure = judgement.structure
        lightest_g = min(body.mass_g for body in structure.bodies)
        scale_n = weight_n(lightest_g, structure.settings)  # So that rounding shows as no thrust.
        fields["stages"] = [
            {
                "share": _number(stage.share),
                "thrust_n": _number(stage.thrust_n, scale_n),
                "cracks": list(map(_crack, stage.cracks)),
            }
            for stage in judgement.stages
        ]
    return fields | ({"thrust": _thrust(judgement)} if thrust else {})


def print_analyses(fields: Fields, named: Namer) -> None:
    """Prints those of `analysis_fields` that there are."""
    name = fields["name"]
    if "load_factor" in fields:
        _print_limit(f"The load factor of {name}", fields, named)
    if worst := fields.get("worst_place"):
        where = f"on piece {named(worst['piece'])}, at {_place(worst['at_mm'])} mm"
        say(f"The worst place for the load is {where}.")
        _print_limit("The load factor there", worst, named)
    if "stages" in fields:
        share = fields.get("stopped_at", fields["collapse_at"])
        say(f"{name} {ending_in_words(fields['verdict'], 1 if share is None else share)}.")
        _print_stages(fields["stages"])
    if "thrust" in fields:
        _print_thrust(name, fields["thrust"], named)


def _limit(limit: LoadLimit) -> Fields:
    fields: Fields = {"load_factor": _number(limit.factor)}
    if limit.doubt or math.isinf(limit.factor):
        fields["load_factor_at_least"] = _number(limit.at_least)
        fields["load_factor_at_most"] = _number(limit.at_most)
    for kind, key in _CRACK_FIELDS.items():
        cracks = (crack for crack in limit.cracks if crack.kind == kind)
        fields[key] = [
            {"pieces": each.pieces, "point_mm": _point(each.point_mm)} for each in cracks
        ]
    return fields


def _crack(crack: Crack) -> Fields:
    opening_mm, slip_mm = _point([crack.opening_mm, crack.slip_mm])
    where = {"pieces": crack.pieces, "point_mm": _point(crack.point_mm)}
    return {"kind": crack.kind, **where, "opening_mm": opening_mm, "slip_mm": slip_mm}


def _thrust(judgement: Judgement) -> Fields | None:
    if not (thrust := judgement.thrust):
        return None
    supports = []
    for each in thrust.supports:
        scale_n = math.hypot(*each.reaction_n)
        supports.append(
            {"pieces": each.pieces, "carries": each.carries, "point_mm": _point(each.point_mm)}
            | {"reaction_n": [_number(part, scale_n) for part in each.reaction_n]}
            | {
                key: _number(getattr(each, key), scale_n)
                for key in ("thrust_n", "least_n", "greatest_n")
            }
        )
    limits = {"least_n": _number(thrust.least_n), "greatest_n": _number(thrust.greatest_n)}
    return limits | {"supports": supports}


def _number(value: float | None, beside: float = 0.0) -> float | None:
    """To six digits of itself, or of a greater number `beside` it. JSON has no infinity."""
    if value is None or math.isinf(value):
        return None
    return round(value, _DIGITS - math.ceil(math.log10(max(abs(value), beside) or 1))) + 0.0


def _point(numbers_mm: Iterable[float]) -> list[float]:
    return [round(number, _MM_DECIMALS) + 0.0 for number in numbers_mm]


def _place(point_mm: Iterable[float]) -> str:
    return ", ".join(f"{part:z.1f}" for part in point_mm)


def _print_limit(subject: str, limit: Fields, named: Namer) -> None:
    if "load_factor_at_least" not in limit:
        say(f"{subject} is {limit['load_factor']:,.4g}.")
    else:
        most = limit["load_factor_at_most"]
        falls = (
            "no multiple was found at which it gives way"
            if most is None
            else f"at most {most:,.4g}"
        )
        say(f"{subject} is at least {limit['load_factor_at_least']:,.4g}, and {falls}.")
    rows = [
        [kind, " and ".join(map(named, crack["pieces"])), _place(crack["point_mm"])]
        for kind, key in _CRACK_FIELDS.items()
        for crack in limit[key]
    ]
    if rows:
        print_table(["Joint", "Between", "At x, y, z in mm"], rows)


def _print_stages(stages: Sequence[Fields]) -> None:
    if not stages:
        return
    # The last stages crowd together, as the search closes in on the collapse.
    marks = (stages[-1]["share"] * n / _MOST_STAGES_SHOWN for n in range(_MOST_STAGES_SHOWN + 1))
    shown = {min(range(len(stages)), key=lambda i: abs(stages[i]["share"] - m)) for m in marks}
    rows = [
        [
            f"{stage['share']:.2%}",
            f"{stage['thrust_n']:,.6g}",
            f"{max((crack['opening_mm'] for crack in stage['cracks']), default=0):.3g}",
            ", ".join(f"{c['kind']} {c['pieces'][0]}/{c['pieces'][1]}" for c in stage["cracks"]),
        ]
        for stage in (stages[index] for index in sorted(shown))
    ]
    print_table(["Moved", "Thrust in N", "Widest crack in mm", "Cracks"], rows)


def _print_thrust(name: str, thrust: Fields | None, named: Namer) -> None:
    if thrust is None:
        say(f"{name} is not proved to stand on any support, so it has no thrust.")
        return
    say(f"The supports of {name}:")
    rows = [
        [
            ", ".join(map(named, each["pieces"])),
            _place(each["point_mm"]),
            ", ".join(f"{part:.6g}" for part in each["reaction_n"]),
            *(
                "no limit found" if each[key] is None else f"{each[key]:,.6g}"
                for key in ("thrust_n", "least_n", "greatest_n")
            ),
        ]
        for each in thrust["supports"]
    ]
    headings = ["Support", "At x, y, z in mm", "Reaction along x, y, z in N", "Thrust in N"]
    print_table([*headings, "Least", "Greatest"], rows)
