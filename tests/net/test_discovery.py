"""Zeroconf listens on every interface, so it runs only in a network namespace of its own."""

import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from game.net.discovery import NearbyGames
from tests.net.playing import Network

ALONE = ["unshare", "--map-root-user", "--net"]
SET_INTERFACE_FLAGS, UP = 0x8914, 0x1


def test_a_game_is_found_nearby_without_its_secret_and_goes_when_it_closes(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*ALONE, "true"], check=False).returncode:
        pytest.skip("this needs Linux's network namespaces")
    subprocess.run(
        [*ALONE, sys.executable, "-m", __name__, tmp_path],
        env=os.environ | {"TABLETOP_DISCOVERY": "on"},
        cwd=Path(__file__).parents[2],
        check=True,
    )


def find_a_game(network):
    search = NearbyGames()
    network.callback(search.close)
    server = network.host(players="Zoë,open", is_unattended=False)
    invitation = server.invitation

    def found():
        return [game for game in search.games if game.key_hash == invitation.key_hash]

    network.until(found)
    assert (found()[0].game, found()[0].host_name) == ("pipeline", "Zoë")
    assert found()[0].addresses == invitation.addresses
    cache = search._zeroconf.cache
    heard = [entry for name in cache.names() for entry in cache.entries_with_name(name)]
    told = b"".join(entry.name.encode() + getattr(entry, "text", b"") for entry in heard)
    assert b"pipeline" in told
    assert invitation.secret not in told
    assert invitation.secret.hex().encode() not in told

    server.close()
    network.until(lambda: not found())
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(server.local_address)


if __name__ == "__main__":
    import fcntl

    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    with Network(Path(sys.argv[1])) as opened:
        find_a_game(opened)
