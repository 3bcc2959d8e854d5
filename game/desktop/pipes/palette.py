"""The colours of pipe tiles, and of the boards that they lie on."""

NAVY = "#22364a"
TILE = "#303c4b"
BRASS = "#e0b04e"
SHOP_BLUE = "#3d6488"
PLAYER_PLUM = "#8e3d68"
