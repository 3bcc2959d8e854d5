import ctypes
import sys

import pytest
from panda3d import core as p3d

from game.desktop.render.display import Display


def test_at_a_display_scale_of_2_a_window_has_twice_the_pixels_after_full_screen_too(display_name):
    scale = p3d.load_prc_file_data("scale", "display-zoom 2")
    display = Display((160, 90))
    try:
        assert display.size_px == (320, 180)
        display.set_full_screen(False, (100, 50))
        assert tuple(display.window.get_requested_properties().size) == (200, 100)
    finally:
        display.close()
        p3d.unload_prc_file(scale)


@pytest.mark.skipif(sys.platform != "linux", reason="it asks X11")
def test_the_window_has_its_icon(display_name):
    xlib, long = ctypes.CDLL("libX11.so.6"), ctypes.c_ulong
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    display = Display((160, 90))
    server = ctypes.c_void_p(xlib.XOpenDisplay(display_name.encode()))
    window = long(display.window.get_window_handle().get_int_handle())
    name = long(xlib.XInternAtom(server, b"_NET_WM_ICON", False))
    kind, bits, count, left, values = long(), long(), long(), long(), ctypes.POINTER(long)()
    answers = map(ctypes.byref, (kind, bits, count, left, values))
    xlib.XGetWindowProperty(server, window, name, long(0), long(1026), False, long(0), *answers)
    xlib.XCloseDisplay(server)
    display.close()

    width, height, *pixels = values[: count.value]
    assert (width, height) == (32, 32)
    assert pixels[16 * 32 + 16] >> 24 & 255 == 255  # Its middle is opaque.
