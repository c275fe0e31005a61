"""The board of the sample's dungeon: dark, lit by fires, and drawn with no picture."""

from morval_site.sample.boards import Drawing


def pillar(x: float, y: float) -> Drawing:
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    return "inner_wall", ",".join(f"{x + across / 5} {y + down / 5}" for across, down in corners), "", {}


# fmt: off
BARROW: list[Drawing] = [
    ("slope", "1 9,3 9,3 11,1 11", "The stair", {}),
    ("ford", "8 16.2,10.5 16.6,13 16.1,16 16.5,16 18,8 18", "Seepage", {}),
    ("raised", "24 8,27 8,27 12,24 12", "The bier", {}),
    ("daylight", "1 9,2 9,2 11,1 11", "", {}),
    ("inner_wall", "7 9,1 9", "", {}),
    ("inner_wall", "7 11,1 11", "", {}),
    ("inner_wall", "7 13,7 7,9 5", "", {}),
    ("inner_wall", "9 5,15 5", "", {}),
    ("inner_wall", "15 5,17 7,17 13,15 15", "", {}),
    ("inner_wall", "15 15,9 15,7 13", "", {}),
    *(pillar(x, y) for x in (10, 14) for y in (8, 12)),
    ("inner_wall", "9 5,9 1,15 1,15 5", "", {}),
    ("inner_wall", "9 15,8 15,8 18,16 18,16 15,15 15", "", {}),
    ("inner_wall", "17 9,20 9", "", {}),
    ("inner_wall", "17 11,20 11", "", {}),
    ("outer_wall", "20 9,20 5,26 5,28 7,28 13,26 15,20 15,20 11", "", {}),
    ("inner_wall", "15 2,23 2,23 5", "", {}),
    ("inner_wall", "15 3,22 3,22 5", "", {}),
    ("door", "7 9,7 11", "", {"open": True}),
    ("door", "11.5 5,12.5 5", "", {"locked": True}),
    ("curtain", "11 15,13 15", "", {}),
    ("portcullis", "17 9,17 11", "", {}),
    ("secret_door", "15 2,15 3", "", {}),
    ("door", "22 5,23 5", "", {}),
    ("trap", "18.5 10", "a loose slab", {}),
    ("light", "12 10", "The robbers' fire", {"across": 14}),
    ("light", "25.5 10", "A corpse light", {"across": 12, "colour": "blue"}),
    ("light", "10 2", "Candle", {"across": 4, "item": "Candle"}),
    ("light", "4.8 10.6", "Torch", {"across": 8, "item": "Torch"}),
]
BARROW_PLACES = {
    "Sir Hardasbras": (6, 10.1), "Wide Will": (4.6, 9.7), "Madame Miste": (3.4, 10.3),
    "Bandit 1": (13.3, 9.2), "Bandit 2": (11, 2.6), "Skeleton 1": (22.6, 9.4), "Skeleton 2": (23, 13),
}
# fmt: on
