from game.desktop.render.renderer import Quality
from tests.desktop.driver import Driver


def test_cached_pictures_look_the_same_in_each_window_that_a_process_opens(display_name):
    pictures = []
    for is_photographed in (True, False, False, True):
        window = Driver((160, 90))
        if is_photographed:
            pictures.append(window.app.screenshot(Quality.LOW))
        window.app.close()

    assert pictures[0].tobytes() == pictures[1].tobytes()
    assert min(pictures[1].getpixel((155, 85))[:3]) > 10
