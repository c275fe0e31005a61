"""A new persona from a few choices. The article does not say how attributes are rolled, so these are ours."""

from msgspec import Struct
from msgspec.structs import replace

from rules.fields import Field, Option, Pick, Values, options
from rules.mythus.card import Card, Skill, SubArea
from rules.mythus.cards import rows
from rules.mythus.cards.skill_fields import COMBAT
from rules.mythus.martial import builder
from rules.mythus.rulebook import Rulebook
from rules.mythus.skills import MARTIAL_ARTS
from rules.mythus.tables import AREAS, ESCAPES, SPARRING, STYLES, THROWS

SECTION = "Persona"
WEAPONS, LETHAL, NON_LETHAL = (name for name, _, _ in COMBAT.values())
JOSS = 3
SIDELINE = 10  # by which the STEEP of each K/S area after the first is lower


class Calling(Struct, frozen=True):
    name: str
    skills: tuple[str, ...]
    areas: tuple[int, ...] = ()  # of Martial Arts


CALLINGS = {
    "soldier": Calling("Soldier", (WEAPONS, LETHAL)),
    "brawler": Calling("Brawler", (LETHAL, NON_LETHAL)),
    "striker": Calling("Martial striker", (LETHAL, "Acrobatics"), (ESCAPES, SPARRING)),
    "grappler": Calling("Martial grappler", (NON_LETHAL, LETHAL), (ESCAPES, THROWS)),
    "stylist": Calling("Martial stylist", (WEAPONS, LETHAL), (ESCAPES, STYLES)),
    "smith": Calling("Smith", ("Smithing", "Appraisal", WEAPONS)),
}
EXPERIENCE = {"25": "Novice (25)", "40": "Seasoned (40)", "55": "Veteran (55)"}
# Capacity, Power and Speed: Muscular, and then Neural.
BUILDS = {"even": (16, 14, 14, 16, 14, 14), "strong": (19, 17, 14, 14, 13, 12), "quick": (15, 12, 15, 18, 13, 17)}
MIND = (13, 11, 11) * 2


def questions(rules: Rulebook) -> list[Field]:
    weapons = tuple(Option(each.name, each.name) for each in rules.weapons.values() if each.damage)
    suits = tuple(Option(each.name, each.name) for each in rules.armour.values() if each.suit)
    callings = options({key: each.name for key, each in CALLINGS.items()})
    return [
        Pick("calling", "Calling", "soldier", section=SECTION, options=callings),
        Pick("experience", "Experience, as STEEP", "40", section=SECTION, options=options(EXPERIENCE)),
        Pick("build", "Build", "even", section=SECTION, options=options({each: each.capitalize() for each in BUILDS})),
        Pick("weapon", "Weapon", "", section=SECTION, required=False, options=weapons),
        Pick("suit", "Armour", "", "It hampers martial arts.", SECTION, required=False, options=suits),
    ]


def implied(values: Values, rules: Rulebook) -> Card:
    """A martial artist knows, in each open sub-area, as many techniques as its STEEP buys, in the printed order."""
    calling, steep = CALLINGS[values["calling"]], int(values["experience"])
    skills = (Skill(name, steep - SIDELINE * bool(index)) for index, name in enumerate(calling.skills))
    card = Card(
        description=calling.name,
        attributes=(*MIND, *BUILDS[values["build"]], *MIND),
        joss=JOSS,
        skills=tuple(sorted(skills, key=lambda each: (WEAPONS, LETHAL, NON_LETHAL, each.name).index(each.name))),
        weapons=(rows.read_weapon(values["weapon"], (), rules),) if values["weapon"] else (),
        armour=(values["suit"],) if values["suit"] else (),
    )
    if calling.areas:
        areas = tuple(SubArea(AREAS[each]) for each in calling.areas[-rules.number("skills", "areas") :])
        arts = Skill(MARTIAL_ARTS, max(steep, builder.starting_steep(card, rules)), areas)
        card = replace(card, skills=(*card.skills, arts))
        for key, technique in rules.techniques.items():
            taught = replace(card, techniques=(*card.techniques, key))
            if technique.kind not in ("kata", "block") and not builder.why_not_learn(taught, rules, technique.area):
                card = taught
    return rows.normalised(card, rules)
