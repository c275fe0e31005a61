"""The first board: the island, its ruined priory, and the watch that goes round it."""

from collections.abc import Mapping, Sequence

from morval_site.sample.bell.parts import BELL, CAP, OIL, SLUICE_KEY, Ids, Level, Person, Room, carries, flag
from morval_site.sample.boards import Drawing
from rules.adventure import effects as fx
from rules.adventure.tables import Band, Bonus, ThrowTable
from rules.adventure.triggers import Trigger, When
from rules.engine.briefs import Brief

START = {"Sir Hardasbras": (8.2, 24.2), "Wide Will": (7, 24.8), "Madame Miste": (8.2, 25.6)}
ROUND = ((40, 1.5), (40, 14.3), (20, 14.3), (20, 1.5))

# fmt: off
DRAWINGS: list[Drawing] = [
    ("marsh", "10 25.5,14 24.8,21 25.6,30 26,34 25.4,35 28.5,10 28.5", "The reeds", {}),
    ("deep", "0 0,0 0,2.6 0,2.6 0,3 6,1.8 13,2.4 21,4.5 26.4,10 27,18 27.6,28 27.8,37 27,43 25,45 20,46 18,46 18,46 30,46 30,0 30,0 30", "Crow Mere", {}),  # noqa: E501
    ("paved", "6.6 23,6.6 23,8.8 23,8.8 23,8.8 29,8.8 29,6.6 29,6.6 29", "", {}),
    ("paved", "7 23.4,4.2 20,3.8 14,7 9.6,14 7.6,22 7.5,22 7.5,22 9.5,22 9.5,14 9.6,8.2 11.2,5.8 14.6,6 19.4,8.8 22.6", "The pilgrims' way", {}),  # noqa: E501
    ("bad", "12 21.6,16 21,19.6 22,19.4 25,13 25", "Shingle", {}),
    ("woods", "6.6 14.6,12 13.6,18 15.6,26 15.8,36 15.6,46 15,46 15,46 19,46 19,38 20.4,28 20,18 20.4,11 20.6,7 19", "Alder carr", {}),  # noqa: E501
    ("woods", "5 1,10 0.4,16 1,16.4 5,12 6.6,5.6 6.4", "The orchard", {}),
    ("slope", "41.4 3,44 2,45.8 3.4,45.8 8.6,43.6 9.6,41.4 8", "", {}),
    ("paved", "22 3,22 3,38 3,38 3,38 13,38 13,22 13,22 13", "", {}),
    ("bad", "36.6 9.4,39 9,39.4 11.4,38.4 12.6,36.4 12", "", {}),
    ("outer_wall", "22 7.5,22 3,38 3,38 9.6", "", {}),
    ("outer_wall", "22 9.5,22 13,38 13,38 11.8", "", {}),
    ("inner_wall", "31 3,31 8,38 8", "", {}),
    ("window", "31 4,31 5", "", {}),
    ("door", "33 8,34.6 8", "", {"locked": False}),
    ("hedge", "11 11.6,15 11.2,18 11.6", "", {}),
    ("paved", "24 21.4,24 21.4,29 21.4,29 21.4,29 24.6,29 24.6,24 24.6,24 24.6", "", {}),
    ("inner_wall", "24 22.2,24 21.4,29 21.4,29 24.6,24 24.6,24 23.8", "", {"material": "wood", "strength": 4}),
    ("ford", "36 22,36 22,38.6 22,38.6 22,38.6 27.4,38.6 27.4,36 27.4,36 27.4", "", {}),
    ("paved", "34.4 20.8,34.4 20.8,39 20.8,39 20.8,39 24.2,39 24.2,34.4 24.2,34.4 24.2", "", {}),
    ("outer_wall", "34.4 21.8,34.4 20.8,39 20.8,39 24.2,34.4 24.2,34.4 23.4", "", {}),
    ("gate", "34.4 21.8,34.4 23.4", "Sluice gate", {"locked": True, "key": SLUICE_KEY, "lock": "hard"}),
    ("goods", "16 23", "Flotsam", {"goods": {CAP: 1, "Rope": 1}}),
    ("chest", "23.2 12", "Salvage", {"locked": False, "goods": {"Quarrel": 6, "Bandage": 2}, "coins": 90}),
    ("light", "27 10.6", "Cooking fire", {"across": 6}),
]
# fmt: on

ROOMS = [
    Room(
        "1",
        "The landing",
        (5.6, 22.6, 10, 27),
        "The ferryman will not leave his oars. “Forty years my silver bell brought boats home through the fog,” he "
        "says. “Now it rings from this island, and they steer for it, and the rocks have them. Bring it back to me, "
        "or stop it some other way. I'll wait.”\n\nA paved way climbs north into the alders. East, along the shore, "
        "something has been wrecked.",
        "Bringing the bell here wins.",
    ),
    Room(
        "2",
        "The waystone",
        (3.6, 11, 8.4, 14.4),
        "The trees end at a leaning stone, worn smooth by pilgrims' hands. Beyond it the way runs east over open turf "
        "to a roofless priory. Boots have beaten a track right round its walls, and the mud in it is fresh.",
        "The watch takes about twelve moves to go round. The hedge and the orchard hide those who wait for it to pass.",
    ),
    Room(
        "3",
        "The wreck",
        (13.4, 21, 19, 25.4),
        "A grain barge lies on the shingle with her back broken. She has been stripped to the nails, and not by the "
        "water. Many feet went inland from here, and one pair was dragged. A scrap of red wool shows in the flotsam.",
        "The cap is Wat's, who is in [[12]]. It talks his mother round at [[4]], and it muffles the bell.",
        public=True,
    ),
    Room(
        "4",
        "The eel-catcher's hut",
        (22.6, 21.4, 29, 24.6),
        "Eel traps hang from the eaves of a tarred hut. Inside, an old woman is mending one that is not broken. Two "
        "bowls are laid on her table. She looks at your weapons, and then at the door behind you.",
        "Nan Withy keeps quiet because the wreckers have her son. His cap, charm or threats get the key to [[5]].",
    ),
    Room(
        "5",
        "The sluice",
        (34.5, 20.8, 39, 24.2),
        "The monks drained their cellars here. Behind the rusted wheel a culvert runs north under the trees, just high "
        "enough to stoop in. The air that comes out of it smells of wet stone and, faintly, of frying bacon.",
        "The back way in. The gate can also be picked, sawn or broken.",
        exit=("Into the culvert", "16"),
    ),
    Room(
        "6",
        "The orchard",
        (6, 1.4, 15, 6),
        "The priory's apple trees have grown into a thicket, and the ground is brown with windfalls. Something has "
        "ploughed it up from end to end. It is a good place to hide, and you may not be the first to think so.",
        "The boar lies up in the thick of it, and charges whoever comes close. Searching throws on Windfalls.",
    ),
    Room(
        "7",
        "The old beacon",
        (42, 3.4, 45.6, 8),
        "An iron basket as wide as a cart stands on the island's highest rock, with the reef grinning below it. The "
        "wood in it is sodden. Given enough oil, it would show every boat on the mere exactly where not to go.",
        "Bringing the oil from [[14]] here wins.",
    ),
    Room(
        "8",
        "The cloister",
        (22, 3, 31, 13),
        "Grass grows in the cloister, between stacks of other people's goods: meal sacks, a spinning wheel, a child's "
        "chair. A pot mutters over a fire. In the north-east corner, the chapel still has its roof and its door.",
        "The cook is asleep. There is a breach in the east wall, out of sight of the gate.",
    ),
    Room(
        "9",
        "The chapel",
        (31, 3, 38, 7.9),
        "A new rope hangs from the belfry, with nothing on the end of it: they take the bell below by day. The altar "
        "has been levered aside. Where it stood, steps go down into the dark, spotted with candle grease.",
        exit=("Down the steps", "10"),
    ),
]

PEOPLE = [
    Person("Long Hob", "Bandit", "The watch", (30, 1.5), Brief(duty="patrol", places=ROUND, squad="Watch", leads=True)),
    Person("Dunnock", "Townsman", "The watch", (28.8, 1.5), Brief(duty="patrol", places=ROUND, squad="Watch")),
    Person("The cook", "Townsman", "The watch", (28.4, 11.6), Brief(duty="sleep")),
    Person("Old Tusker", "Wild boar", "The orchard", (12, 2.8), Brief(duty="guard")),
    Person("Nan Withy", "Townswoman", "Islanders", (27.8, 23), Brief()),
]

SECRET = (
    "The gate by the water leads under them. Follow the drain to its very end, and search the north wall. "
    "And stuff that bell with wool before you lift it."
)


def tables(ids: Ids) -> Mapping[str, ThrowTable]:
    bands = (
        Band(None, 2, "Wasps, drunk and resentful.", (fx.Harm(hazard="strike", values={"strike": -7}),)),
        Band(3, 6, "Apples, and more apples."),
        Band(7, None, "A monk's savings, in a crock among the roots.", (fx.Coins(amount=160),)),
    )
    return {"6": ThrowTable("Windfalls", sides=10, bonuses=(Bonus("helper", 1),), bands=bands)}


def triggers(ids: Ids) -> Sequence[Trigger]:
    nan, not_yet = ids["Nan Withy"], flag("Nan has helped", is_set=False)
    helps = fx.Goods(item=SLUICE_KEY), fx.SetFlag(flag="Nan has helped")
    return [
        Trigger(
            When("talked", subject=nan),
            helps,
            (carries(CAP), not_yet),
            line=f"That's my Wat's cap. They swore they'd drown him if I talked. Take this key. {SECRET}",
        ),
        Trigger(When("charmed", subject=nan), helps, (not_yet,), line=f"You've a kind face. Here's my key. {SECRET}"),
        Trigger(
            When("coerced", subject=nan),
            helps,
            (not_yet,),
            line="Take the sluice key, then, and may you find what you deserve down there.",
        ),
        Trigger(
            When("talked", subject=nan),
            checks=(not_yet,),
            line="I see nothing and I hear nothing. My boy went down to the wreck and heard something. Good day.",
            repeats=True,
        ),
        Trigger(When("talked", subject=nan), line="Bring him home, if he's there to bring.", repeats=True),
        Trigger(When("refuses", subject=nan), line="I've been asked by worse than you.", repeats=True),
        Trigger(When("searches", ids["6"]), (fx.ThrowOn(table=ids["Windfalls"]),)),
        Trigger(
            When("enters", ids["1"]),
            (
                fx.Coins(amount=400),
                fx.EndAdventure(
                    text="The ferryman wipes the bell with his sleeve, and strikes it once. Far out in the fog, "
                    "somebody cheers, and puts the helm over."
                ),
            ),
            (carries(BELL),),
            name="The bell comes home",
        ),
        Trigger(
            When("enters", ids["7"]),
            (
                fx.Goods(item=OIL, count=-1, whom=fx.PARTY),
                fx.Coins(amount=300),
                fx.EndAdventure(
                    text="The beacon goes up with a thump, and every tooth of the reef stands out black. Let them "
                    "ring what they like now. By morning the village will be here with scythes."
                ),
            ),
            (carries(OIL),),
            name="The beacon is lit",
        ),
    ]


ISLE = Level("Crow Island", (46, 30), DRAWINGS, ROOMS, PEOPLE, "Islanders", tables, triggers)
