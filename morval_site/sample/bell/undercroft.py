"""The second board: the priory's cellars, where the wreckers live in the dark."""

from collections.abc import Mapping, Sequence

from morval_site.sample.barrow import pillar
from morval_site.sample.bell.parts import BELL, CAP, CELL_KEY, OIL, TALLY, Ids, Level, Person, Room, carries
from morval_site.sample.boards import Drawing
from rules.adventure import effects as fx
from rules.adventure.tables import Band, Bonus, ThrowTable
from rules.adventure.triggers import Trigger, When
from rules.engine.briefs import Brief

MASTER = "The master of the wrecks"

# fmt: off
DRAWINGS: list[Drawing] = [
    ("slope", "2 3.5,4 3.5,4 6.5,2 6.5", "", {}),
    ("daylight", "2 3.5,3 3.5,3 6.5,2 6.5", "", {}),
    ("ford", "4 21,7 20.6,10 21.2,14 20.8,14 24,4 24", "", {}),
    ("deep", "37 12,40 12,40 17,37 17", "", {}),
    ("raised", "30 2,34 2,34 4.6,30 4.6", "", {"height": 0.3}),
    ("outer_wall", "8 4,8 2,2 2,2 15,8 15,8 6", "", {}),
    ("inner_wall", "2 9,8 9", "", {}),
    ("inner_wall", "8 4,14 4", "", {}),
    ("inner_wall", "8 6,14 6", "", {}),
    ("outer_wall", "14 6,14 10,16 12,24 12,26 10,26 3,24 1,16 1,14 3,14 4", "", {}),
    *(pillar(x, y) for x in (17.5, 22.5) for y in (4, 9)),
    ("inner_wall", "16 12,16 17", "", {}),
    ("inner_wall", "23 12,23 17", "", {}),
    ("outer_wall", "26 3,26 2,34 2,34 17,14 17,4 17,4 24,14 24,14 19.6,32 19.6,32 17", "", {}),
    ("inner_wall", "26 10,26 17", "", {}),
    ("inner_wall", "26 11,34 11", "", {}),
    ("outer_wall", "34 12,40 12,40 17,34 17", "", {}),
    *(pillar(x, 19) for x in (6.5, 11.5)),
    ("door", "14 4,14 6", "", {"locked": False}),
    ("strong_door", "4.2 9,5.8 9", "Cell door", {"locked": True, "key": CELL_KEY, "lock": "easy"}),
    ("curtain", "18.6 12,20.4 12", "", {}),
    ("door", "18.6 17,20.2 17", "", {"locked": False}),
    ("door", "26 5.6,26 7.4", "", {"locked": False}),
    ("strong_door", "27 11,28.6 11", "", {"locked": False}),
    ("secret_door", "30 17,31.6 17", "The monks' door", {"locked": False}),
    ("door", "34 13.6,34 15.4", "", {"locked": False}),
    ("trap", "11 5", "a cord across the passage", {}),
    ("chest", "31 14", "Bell case", {"locked": False, "goods": {BELL: 1}}),
    ("chest", "22 13.2", "Stores", {"locked": False, "goods": {OIL: 1, TALLY: 1, "Torch": 2}}),
    ("chest", "33 9.8", "Strongbox", {"locked": True, "coins": 640, "goods": {"Wound dressing": 2}}),
    ("goods", "5 23", "A drowned purse", {"hidden": True, "coins": 120}),
    ("light", "20 6.5", "Brazier", {"across": 13}),
    ("light", "32 3.2", "A green lamp", {"across": 11, "colour": "green"}),
    ("light", "32.6 12.2", "Candle", {"across": 5, "item": "Candle"}),
    ("light", "39 14.5", "Daylight on the water", {"across": 8, "colour": "blue"}),
]
# fmt: on

ROOMS = [
    Room(
        "10",
        "The foot of the steps",
        (2, 2, 7, 8.9),
        "The daylight gives up at the bottom step. A passage runs east to a door with firelight under it. To the "
        "south is another door, with a grating, and behind that someone is trying not to cough.",
        exit=("Up to the chapel", "9"),
    ),
    Room(
        "11",
        "The passage",
        (8, 4, 13.9, 6),
        "Names are cut in both walls, prior after prior. The dust lies thick down the middle of the floor, which is "
        "odd: whoever lives here keeps to the sides.",
        "The cord drops a net of ballast stones, and the noise alerts [[13]].",
    ),
    Room(
        "12",
        "The penitent's cell",
        (2, 9.1, 8, 15),
        "Straw, a bucket, and a bareheaded young man with an eel-catcher's scarred thumbs. He has scratched nine "
        "strokes on the wall, and has begun on a rather good heron.",
        "Wat has listened well. Mudge in [[13]] has the key.",
    ),
    Room(
        "13",
        "The wreckers' hall",
        (14.1, 1, 25.9, 11.9),
        "Four pillars hold up a vault black with smoke. The wreckers have furnished it from a dozen boats: a captain's "
        "table, a bride's bed, a figurehead with a hat on. A sail hangs over the way south. To the east is a door on "
        "which someone has chalked KNOCK.",
        "Mudge keeps the keys, and Tench is asleep. Corvin hears any fight here, and stays where he is.",
    ),
    Room(
        "14",
        "The store",
        (16, 12.1, 23, 16.9),
        "Casks and bales are heaped to the roof, all stained to the same height by the mere. The sacks have been "
        "gnawed. Against the east wall, one chest has been kept carefully dry.",
        "The oil lights [[7]]. The tally book shows that Corvin keeps two shares in three, and he knows what his men "
        "would do about it.",
    ),
    Room(
        "15",
        "The prior's crypt",
        (26.1, 2, 34, 10.9),
        "A green lamp burns without a flicker on the last prior's tomb. Charts of the mere cover the rest of it, with "
        "a neat cross for each wreck and a date beside each cross. The last date is tomorrow's.",
        "Corvin is a clerk at heart. Talking to him with the tally book wins, and so do coercing and beating him.",
    ),
    Room(
        "16",
        "The cistern",
        (4, 17, 13, 21.4),
        "You straighten your backs in a great cold room where every drip is answered twice. Black water covers the "
        "southern half of the floor, and something glints in its far corner. A drain with a dry ledge leads east.",
        "Searching the south-west corner finds a purse.",
        exit=("Out by the culvert", "5"),
    ),
    Room(
        "17",
        "The end of the drain",
        (27, 17.1, 32, 19.6),
        "The drain stops at a blank wall. That is a great deal of good masonry to lead nowhere, and your flame leans "
        "to the north as though it knew something.",
        "The secret door opens into [[18]]. Searching here always finds it.",
    ),
    Room(
        "18",
        "The vestry",
        (26, 11.1, 33.9, 16.9),
        "Rotten vestments hang in rows, like a congregation with its back turned. Among them stands a new oak case, "
        "the size of a bucket. Through the north door a dry voice is adding up figures. From the east comes the slap "
        "of water.",
        "Taking the bell throws on The clapper. With the red cap in it, it cannot ring.",
    ),
    Room(
        "19",
        "The water gate",
        (34.2, 12, 37, 17),
        "Steps go down to an arch full of grey daylight. The wreckers' skiff is tied there with her oars in, ready "
        "for anyone who has what they came for.",
        "Bringing the bell here wins.",
    ),
]

PEOPLE = [
    Person("Mudge", "Gaoler", "Wreckers", (21.6, 7.2), Brief(duty="guard")),
    Person("Tench", "Bandit", "Wreckers", (23.6, 2.6), Brief(duty="sleep")),
    Person("Giant rat", "Giant rat", "Vermin", (17, 13.4), Brief(duty="guard")),
    Person("Corvin", "Hedge wizard", MASTER, (31, 6), Brief(duty="hold")),
    Person("Wat Withy", "Townsman", "Captives", (3.4, 13.4), Brief()),
]


def tables(ids: Ids) -> Mapping[str, ThrowTable]:
    rings = (
        fx.Show(text="The bell rings out, sweet and enormous. The voice beyond the door stops counting."),
        fx.Alert(whom=fx.Whom("side", ids[MASTER])),
        fx.Alert(whom=fx.Whom("side", ids["Wreckers"])),
    )
    bands = (
        Band(None, 6, "It rings.", rings),
        Band(7, None, "It is silent.", (fx.Show(text="The bell comes out of its case without a sound."),)),
    )
    muffled = Bonus("if", 7, "muffled with the cap", check=carries(CAP))
    return {"18": ThrowTable("The clapper", sides=10, bonuses=(muffled,), bands=bands, secret=True)}


def triggers(ids: Ids) -> Sequence[Trigger]:
    corvin, wat = ids["Corvin"], ids["Wat Withy"]

    def won(text: str) -> tuple[fx.Effect, ...]:
        return fx.Coins(amount=400, whom=fx.PARTY), fx.EndAdventure(text=text)

    gives_up = won("Corvin hands over the bell, asks for a receipt, and is rowing hard before his men can hear of it.")
    stones = (
        fx.Show(text="A net of ballast stones comes down from the vault, with a noise like the end of the world."),
        fx.Harm(hazard="strike", values={"strike": -5}),
        fx.Alert(whom=fx.Whom("side", ids["Wreckers"])),
    )
    return [
        Trigger(When("springs", subject=ids["a cord across the passage"]), stones),
        Trigger(
            When("searches", ids["17"]),
            (
                fx.WorkDoor(door=ids["The monks' door"], state="found"),
                fx.Show(text="One stone in the north wall is worn as smooth as a step, and moves when it is pressed."),
            ),
        ),
        Trigger(When("takes", subject=BELL), (fx.ThrowOn(table=ids["The clapper"]),)),
        Trigger(
            When("talked", subject=wat),
            line="Corvin's a wizard, but it's his own men that he's afraid of. He keeps a book in the store, behind "
            "the sail, and goes white if anyone's near it. Show him that you have it.",
        ),
        Trigger(When("talked", subject=wat), line="Tell Mother I'll be up when it's quiet.", repeats=True),
        Trigger(
            When("talked", subject=corvin),
            gives_up,
            (carries(TALLY),),
            line="Where did you get that? Lower your voice. I am sure that we can come to an arrangement.",
        ),
        Trigger(When("coerced", subject=corvin), gives_up, line="Not the face! It is only a bell."),
        Trigger(
            When("talked", subject=corvin),
            line="I ring a bell. Where people choose to steer is their own affair.",
            repeats=True,
        ),
        Trigger(
            When("breaks", subject=ids[MASTER]),
            won("The green lamp goes out. With nobody to do their sums, the wreckers are gone by dusk."),
            name="Corvin is beaten",
        ),
        Trigger(
            When("enters", ids["19"]),
            won(
                "You slide out under the arch in the wreckers' own skiff. That night the bell rings from the ferry "
                "stairs again, and nine boats come safely home."
            ),
            (carries(BELL),),
            name="Away by water",
        ),
    ]


UNDERCROFT = Level("The Undercroft", (41, 25), DRAWINGS, ROOMS, PEOPLE, "Captives", tables, triggers, dark=True)
