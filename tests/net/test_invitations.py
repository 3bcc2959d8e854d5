import socket
import textwrap

import pytest

from game.core.errors import BadInput
from game.net.addresses import Address, listening_socket, parse_address
from game.net.invitation import CannotJoin, Invitation, parse_invitation

INVITATION = Invitation(
    (Address("tunnel.example.org", 19_000), Address("2001:db8::1", 47_820)),
    bytes(range(16)),
    bytes(range(16, 32)),
)
TEXT = str(INVITATION)


@pytest.mark.parametrize(
    "sent",
    [
        TEXT,
        f" “{TEXT}”.\r\n",
        TEXT.upper(),
        f"Come and play: tabletop join {TEXT} --name you",
        "\r\n> ".join(textwrap.wrap(TEXT, 40)) + "\r\nSee you",
    ],
)
def test_an_invitation_survives_the_way_it_is_sent(sent):
    assert parse_invitation(sent) == INVITATION


@pytest.mark.parametrize(
    "text", ["", "hello", TEXT[:-3], TEXT[:30], TEXT[:20] + TEXT[21:], TEXT.replace("a", "b", 3)]
)
def test_a_damaged_invitation_is_called_wrong(text):
    with pytest.raises(BadInput, match="Wrong invitation"):
        parse_invitation(text)


def test_a_later_kind_of_invitation_is_another_version():
    with pytest.raises(CannotJoin, match="Another version"):
        parse_invitation(TEXT.replace("tabletop1x", "tabletop2x"))


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Example.org", "example.org:7"),
        ("tcp://4.tcp.example.org:19000/", "4.tcp.example.org:19000"),
        ("2001:db8::1", "[2001:db8::1]:7"),
        (" [::1]:9 ", "[::1]:9"),
        ("bücher.example", "xn--bcher-kva.example:7"),
    ],
)
def test_an_address_is_read_as_people_write_it(text, address):
    assert str(parse_address(text, 7)) == address


@pytest.mark.parametrize("text", ["", "a b", "a:0", "a:70000", "a:x", "a/b", "me@a", "a,b", "a..b"])
def test_what_is_no_address_is_refused(text):
    with pytest.raises(BadInput, match="not an address"):
        parse_address(text, 7)


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BadInput, match=f"port {port}: cannot listen here"):
            listening_socket("127.0.0.1", port)
