"""Two hundred runs of an evening's adventure, beside a thousand fights on open ground. Times are of the CPU."""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.playtest.plan import Plan
from rules.playtest.report import RUNS, Playtest
from tests.bench.figures import Figure, at_most
from tests.bench.rehearsal import PARTY, SEED, in_room
from tests.dungeons import dungeon, room_centres
from tests.rules.morval.troupe import troupe
from tests.rules.playtest.adventures import level, on_entering, plan
from tests.rules.tactics.field import Field

# By the number of its room: who is there, and their orders.
UPSTAIRS = {2: (("Bandit", "Bandit archer"), "guard"), 4: (("Bandit",) * 2, "sleep"), 6: (("Cutthroat",), "ambush")}
DOWNSTAIRS = {1: (("Giant rat",) * 3, "guard"), 3: (("Skeleton",), "patrol"), 6: (("Hedge wizard", "Gaoler"), "guard")}


def adventure() -> Plan:
    """Two dungeons, of which one is dark, with seven places and three bands of foes in each."""
    levels = []
    for number, (name, bands) in enumerate({"up": UPSTAIRS, "down": DOWNSTAIRS}.items()):
        field, board = Field("morval"), dungeon(SEED + number, 110, dark=bool(number), lights=0.6 * number)
        rooms = room_centres(board)
        if not levels:
            field.figures += [replace(each, played=True) for each in in_room(troupe("party", *PARTY), rooms[0])]
        for room, (kinds, duty) in bands.items():
            for foe in in_room(troupe(f"{name}{room}", *kinds), rooms[room]):
                brief = replace(foe.brief, duty=duty, places=(rooms[room + 1],) * (duty == "patrol"))
                field.figures.append(replace(foe, side="foes", brief=brief, hidden=duty == "ambush"))
        places = {f"{name}{room}": rooms[room] for room in range(7)}
        triggers = {f"loot in {key}": on_entering(key, fx.Coins(amount=20), fx.SetFlag(flag=key)) for key in places}
        levels.append(level(field, places, board=board, triggers=triggers))
    route = " ".join(place for each in levels for place in each.script.sites)
    return plan(route, *levels, exits={"up6": "down0"})


def rows(open_ground: float, runs: int = RUNS) -> Iterator[Figure]:
    """`open_ground` is the seconds that 1,000 fights take there."""
    played, began = adventure(), time.process_time()
    report = Playtest(played, SEED).play(runs).report()
    seconds = time.process_time() - began
    yield Figure(f"{runs} runs of an adventure of {len(played.route)} places", f"{seconds:.1f} s")
    yield Figure("  moves a run", f"{report.moves}")
    yield at_most("  times the fights on open ground", seconds / open_ground, 60, "×")
