import collections
import pickle
import random

import pytest

from game.core.errors import Refused
from game.pipeline.network import Network
from game.pipeline.preview import longest_pipelines, preview
from game.pipeline.tiles import OPPOSITE, TILES, TURNS, LaidTile, TilePlace, halves, neighbours
from tests.pipeline.tables import EXAMPLE_NETWORK, Table, drawn_tile


def random_network(seed, tiles=TILES):
    generator, network = random.Random(seed), Network()
    for _ in range(generator.randint(1, 30)):
        if not network.places:
            break
        # Preferring places near the origin packs the tiles, so that long pipelines and loops form.
        places = generator.sample(network.places, min(4, len(network.places)))
        place = min(places, key=lambda place: place.x**2 + place.y**2)
        network = network.with_tile(LaidTile(generator.choice(tiles), place))
        if generator.random() < 0.15:
            network = network.with_machine(generator.choice(list(network.open_halves)))
    return network


def flood_fill(network):
    """Each pipeline as its colour, its ports and the machines that it faces."""
    leads = {}
    for tile, place in network.tiles:
        for cell, half in zip(place.cells, halves(tile, place.turns), strict=True):
            if cell not in network.machines:
                leads |= {(cell, port): lead for port, lead in enumerate(half)}
    found, unvisited = set(), set(leads)
    while unvisited:
        ports, waiting = set(), [min(unvisited)]
        colour = leads[waiting[0]][1]
        while waiting:
            cell, port = at = waiting.pop()
            if at in leads and at not in ports and leads[at][1] == colour:
                ports.add(at)
                waiting += [(cell, leads[at][0]), (neighbours(cell)[port], OPPOSITE[port])]
        unvisited -= ports
        machines = {neighbours(cell)[port] for cell, port in ports} & set(network.machines)
        found.add((colour, frozenset(ports), frozenset(machines)))
    return found


TEAL_TILES = [tile for tile in TILES if tile.count("T") >= 2]
NETWORKS = [random_network(seed, TEAL_TILES if seed % 2 else TILES) for seed in range(200)]


def test_the_box_has_135_different_tiles_of_one_two_and_three_colours():
    faces = {frozenset((halves(tile, 0), halves(tile, 2)[::-1])) for tile in TILES}

    assert len(TILES) == len(faces) == 135
    assert collections.Counter(len(set(tile[3:])) for tile in TILES) == {1: 18, 2: 90, 3: 27}


def test_every_tile_has_one_pipe_of_two_segments_and_two_of_one():
    for tile in TILES:
        for turns in TURNS:
            network = Network((LaidTile(tile, TilePlace(0, 0, turns)),))
            assert sorted(len(line.segments) for line in network.pipelines) == [1, 1, 2]


def test_the_pipeline_finder_agrees_with_a_flood_fill():
    for network in NETWORKS:
        found = {
            (
                line.colour,
                frozenset(((s.x, s.y), port) for s in line.segments for port in (s.entry, s.exit)),
                frozenset(line.machines),
            )
            for line in network.pipelines
        }
        assert found == flood_fill(network)
        assert sum(len(line.segments) for line in network.pipelines) == 2 * len(network.open_halves)
    assert any(line.is_loop for network in NETWORKS for line in network.pipelines)


def test_segments_come_in_the_order_that_oil_passes_them():
    for line in (line for network in NETWORKS for line in network.pipelines):
        following = line.segments[1:] + line.segments[:1] * line.is_loop
        for first, second in zip(line.segments, following, strict=False):
            assert neighbours(first[:2])[first.exit] == second[:2]
            assert OPPOSITE[first.exit] == second.entry
        assert line.name == min(line.spots)


def test_the_legal_places_are_those_that_touch_an_open_half_and_overlap_nothing():
    every = [
        TilePlace(x, y, turns) for x in range(-12, 13) for y in range(-12, 13) for turns in TURNS
    ]
    for network in NETWORKS[:12]:
        legal = [place for place in every if network.touches(place) and not network.overlaps(place)]
        assert sorted(network.places) == legal


def test_a_network_pickles_without_what_it_has_worked_out():
    fresh = Network(EXAMPLE_NETWORK.tiles)

    assert EXAMPLE_NETWORK.pipelines
    assert pickle.dumps(EXAMPLE_NETWORK) == pickle.dumps(fresh)


def test_a_preview_shows_which_pipelines_several_tiles_would_join():
    table = Table().give(network=Network(EXAMPLE_NETWORK.tiles[:2]))

    shown = preview(table.config, table.state, 0, EXAMPLE_NETWORK.tiles[2:])

    before, after = shown.changes[0]
    assert [(rated.value, rated.best_grade) for rated in (*before, after)] == [(4, 1), (9, 2)]
    assert shown.network == EXAMPLE_NETWORK
    assert len(table.me.network.tiles) == 2


def test_a_preview_shows_what_a_machine_would_cut_and_remove():
    table = Table().give(network=EXAMPLE_NETWORK)

    changes = preview(table.config, table.state, 0, machines=[(1, 0)]).changes

    summary = [(before[0].value, after and after.value) for before, after in changes]
    assert summary == [(9, 7), (9, 1), (1, None)]


def test_a_preview_refuses_a_place_that_is_not_legal():
    table = Table().give(network=EXAMPLE_NETWORK)

    with pytest.raises(Refused, match="overlap"):
        preview(
            table.config, table.state, 0, [drawn_tile((0, 0), "WE:T NS:O", (1, 0), "WE:T NS:S")]
        )


def test_the_longest_pipeline_of_each_colour_is_shown():
    table = Table().give(lines="T4 T7")

    longest = longest_pipelines(table.config, table.state, 0)

    assert [rated and rated.value for rated in longest.values()] == [7, 2, None]
