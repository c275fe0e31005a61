"""For each rule set, a player's figure and a company of the referee's among whom every action has its occasion."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from campaigns.database.json_values import as_json
from characters.models import Character
from encounters.board.services import new_feature
from encounters.models import Encounter
from encounters.state.table import Table
from rules.mythus.ruleset import MYTHUS
from rules.mythus.state.status import Hold, Stance, Status, Step
from tests import factories
from tests.encounters.boards import put, redraw
from tests.encounters.chance import jack_of_all_trades, set_stage
from tests.mythus.conftest import add_persona
from tests.state import fresh


class Stage(NamedTuple):
    hero: Character  # the player's
    rival: Character  # the referee's, always in view, and able to do most things
    company: list[Character]  # the referee's, with marker words for names. The last is set among things
    give_occasions: Callable[[Encounter], None]
    words: set[str]  # of the rules, for what has no outward sign
    in_view_only: set[str]  # actions that have no occasion among hidden figures, such as letting go of a grip
    answers: dict[str, dict[str, str]]  # by action, where random ones would hardly ever do
    beaten: list[Character]  # of the company, on an allied side of their own


def set_among_things(referee, encounter, burglar):
    """Stand a figure at a locked chest, a heap and a known trap, with the tools for them."""
    for name in ("Lock picks", "Torch"):
        burglar.items.get_or_create(name=name, defaults={"count": 1})
    table = Table(fresh(encounter))
    kinds = table.ruleset.board.kinds_by_key(table.campaign.rules)
    chest, heap, trap = (new_feature(table.board, kinds[each], [(20, 16)]) for each in ("chest", "goods", "trap"))
    chest = replace(chest, locked=True, tried=True, goods={"Zqhoard": 1})
    things = chest, replace(heap, goods={"Zqloot": 1}), replace(trap, hidden=False)
    redraw(referee.member, encounter, (*table.board.features, *things))
    put(referee, encounter, burglar, "20 15")


def morval(campaign, referee, player, party):
    def one(like, name, **values):
        return factories.CharacterFactory(campaign=campaign, like=like, name=name, **values)

    hero = one("Spearman", "Hero", party=party, controller=player.member)
    jack = jack_of_all_trades(campaign, name="Zqjack")
    likes = ("Bandit", "Bandit", "Spearman", "Townsman", "Gaoler", "Tiger", "Horse", "Townsman")
    others = [one(like, f"Zq{like.lower()}{index}") for index, like in enumerate(likes)]

    def give_occasions(encounter):
        set_stage(encounter, jack, others[:2], *others[2:5])
        status, ground = fresh(jack).status, fresh(encounter).ground
        for each in (*status["effects"], *ground["areas"]):
            each["unexplained"] = True
        Character.objects.filter(pk=jack.pk).update(status=status)
        Encounter.objects.filter(pk=encounter.pk).update(ground=ground)

    rules = campaign.rules
    words = {each.name for each in rules.spells.values()} | {
        each.label for each in rules.conditions.values() if each.unseen
    }
    return Stage(
        hero,
        jack_of_all_trades(campaign, name="Rival"),
        [jack, *others],
        give_occasions,
        words,
        {"break_off", "too_far_away"},
        {},
        others[3:5],
    )


def mythus(campaign, referee, player, party):
    hero = add_persona(referee, "Hero", "Watchman", party_id=party.pk, controller_id=player.member.pk)
    master = add_persona(referee, "Zqmaster", "Master", {"Dagger": 3}, {"designs": ()})
    pupil = add_persona(referee, "Zqpupil", "Martial artist", {"Dagger": 3})
    held, burglar = add_persona(referee, "Zqheld", "Armar"), add_persona(referee, "Zqburglar", "Watchman")

    def give_occasions(encounter):
        proposal = next(iter(campaign.rules.techniques.values()))
        for who, status in ((pupil, Status(ap=9)), (master, Status(proposal=proposal))):
            Character.objects.filter(pk=who.pk).update(status=as_json(status))
        type(campaign).objects.filter(pk=campaign.pk).update(hour=1000)
        Character.objects.filter(pk=held.pk).update(card=fresh(held).card | {"joss_dice": "1d6"})
        hold = Hold(str(master.pk), 0, "Joint Lock", breaks="broken_joint", at_mercy=True)
        if encounter.under_way:
            encounter.figures.filter(character=held).update(stance=as_json(Stance(held=hold)))
            planned = Stance(start=3, plan=(Step("punch", "Punch", "hands", 3, 2),))
            encounter.figures.filter(character=pupil).update(stance=as_json(planned))

    answers = {"design": {"area": "5", "damage": "2d8"}}
    rival = add_persona(referee, "Rival", "Master", {"Dagger": 3})
    return Stage(hero, rival, [master, pupil, held, burglar], give_occasions, set(), {"break", "release"}, answers, [])


STAGES = {"morval": morval, MYTHUS.key: mythus}
