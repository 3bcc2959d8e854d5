from game.desktop.render.materials import textures_under
from game.desktop.render.renderer import Quality
from game.desktop.render.stage import Lighting, Stage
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


def test_a_covered_stage_gives_up_its_large_textures_and_looks_the_same_again(window):
    app, menu = window.app, window.screen
    before, stage = app.screenshot(Quality.LOW), menu.stage
    textures = textures_under(stage.root)
    card = app.display.output.get_gsg().get_prepared_objects()
    assert textures
    assert all(texture.is_prepared(card) for texture in textures)

    menu.stage = Stage(Lighting())
    app.screenshot(Quality.LOW)
    assert not any(each.is_prepared(card) or each.has_ram_image() for each in textures)

    menu.stage = stage
    assert app.screenshot(Quality.LOW).tobytes() == before.tobytes()
