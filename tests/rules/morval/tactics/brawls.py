"""Seeded fights of any ready-made figures, with any spells, states and orders, in which no command may be refused."""

import random

from msgspec.structs import replace

from rules.engine.briefs import TEMPERS, Brief
from rules.morval.cards.ready_made import ready_made
from rules.morval.state.effect import Effect
from tests.rules.morval.cast import RULES
from tests.rules.morval.tactics.arena import begun, board_of, door, patch, wall
from tests.rules.morval.troupe import troupe
from tests.rules.script import changed

SIZE = {"width": 24, "height": 14}
BOARDS = (
    *[board_of(**SIZE)] * 4,
    board_of(patch("marsh", (11, 0), (13, 0), (13, 14), (11, 14)), **SIZE),
    board_of(wall((12, 0), (12, 6)), door((12, 6), (12, 8), open=True), wall((12, 8), (12, 14)), sight=True, **SIZE),
    board_of(wall((12, 0), (12, 6)), door((12, 6), (12, 7), locked=True), wall((12, 7), (12, 14)), **SIZE),
    board_of(sight=True, dark=True, **SIZE),
    None,
)
STATES = (
    *[{}] * 6,
    {"harm": "wounded", "wounds": 1},
    {"fatigue": 6},
    {"fatigue": 9},
    {"mounted": True},
    *({"effects": (Effect(each, "moves", 3),)} for each in ("giddy", "blinded", "dumb", "distracted", "levitating")),
)
ITEMS = ("Bandage", "Javelin", "Dagger", "Mace", "Bolt saw", "Wand of Magic Bolt", "Ring of Counter Spell")
DUTIES = ("advance", "advance", "advance", "advance", "", "hold", "guard", "shoot", "ambush", "withdraw")
LIMITS = ("never_charge", "never_melee", "never_cast", "withdraws_when_hurt", "furtive")


def brawl(seed):
    """Two sides, and sometimes three, of two to four figures each."""
    chance, names = random.Random(seed), [each.name for each in ready_made()]
    board, figures = chance.choice(BOARDS), []
    for side, x in [("west", 5), ("east", 19), ("third", 9)][: chance.choice((2, 2, 2, 3))]:
        for rank, figure in enumerate(troupe(side, *chance.choices(names, k=chance.randint(2, 4)))):
            at = (x + chance.randint(-1, 1), 3.0 + 2 * rank) if board else None
            figures.append(replace(_varied(figure, chance), at=at))
    return begun(board, *figures)


def _varied(figure, chance):
    figure = changed(
        figure,
        status=chance.choice(STATES),
        kit=figure.kit | {chance.choice(ITEMS): 1} if chance.random() < 0.3 else figure.kit,
    )
    if chance.random() < 0.25 and figure.card.nature in ("man", "woman"):
        spells = tuple(chance.sample(sorted(RULES.spells), 5))
        figure = changed(figure, card={"spells": spells, "magic_level": 4, "mpu_per_move": 4, "mpu_max": 16})
    limits = {each: chance.random() < 0.08 for each in LIMITS}
    brief = Brief(duty=chance.choice(DUTIES), temper=chance.choice(("", "", "", *TEMPERS)), **limits)
    return replace(figure, brief=brief, hidden=brief.duty == "ambush")
