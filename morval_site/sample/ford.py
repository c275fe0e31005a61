"""The Reeve's Silver: a small adventure, built through the same services that the pages use."""

from typing import Any
from uuid import UUID, uuid4

from django.db import transaction

from campaigns.log import talk
from campaigns.models import Campaign, Member
from campaigns.services import create_campaign
from characters.belongings.services import change_kit, change_purse
from characters.cards.services import Newcomer, add_characters
from characters.models import Character, Party
from characters.parties.services import save_party
from encounters import services
from encounters.models import Encounter, Figure, Side
from encounters.play import figures
from morval_site.sample.barrow import BARROW, BARROW_PLACES
from morval_site.sample.boards import lay_ford, lay_gaol, lay_out
from morval_site.sample.journal import write_journal
from morval_site.sample.market import open_market
from morval_site.sample.members import add_player, leave_a_little_news
from morval_site.sample.regions import draw_the_marl_valley
from morval_site.sample.story import add_quest, add_stranger, introduce

FORD_NOTES = """\
The company is carrying the reeve's silver to Marlwick when a whistle sounds and men rise from the willows on the far \
bank. They are about 9" away. Their chief wants the chest, not a fight, and his band will not outlast him. \
The company will lose a stand-up fight: let them shoot the chief, hold the ford or bargain.

Old Reedstalker lies in the reeds downstream. Bring him into view once blood is in the water. He attacks whoever is \
nearest, bandits included.

Any prisoner will tell where the band keeps its captives: the old gaol that the river swallowed."""

GAOL_NOTES = """\
The gaol's lower floor is knee-deep in river. The gaoler has the keys and the only dry stool; a hedge wizard, paid in \
the reeve's wine, sleeps behind him.

Both cells hold a rat the size of a dog, and the last holds the reeve's clerk as well. The rats come to any noise.

As it stands this is a hard fight. Rehearse it and watch how it goes, then take out the wizard and see what changes."""

BARROW_NOTES = """\
Two of the band have broken into a barrow, and lit a fire in its hall. One has locked himself in with the grave goods. \
Neither has cared to lift the portcullis, and neither has found the secret way round it.

It is dark here, so players get only what their lights show. Have someone pick up the torch on the floor, and open \
the Shared screen to watch the barrow come into view. The skeletons need no light."""

QUEST = """\
[[Reeve Aldith]] wants her chest at her door by the new moon, with its seal whole.

- [x] Take charge of the chest
- [ ] Cross the river at [[Willow Ford]]
- [ ] Bring the chest to [[Marlwick]]

:::secret
- [ ] Find out what the chest really holds
:::"""

OPENING = 'A whistle from the willows. "Leave the chest and walk on," calls a man on the far bank. They are 9" off.'


@transaction.atomic
def build_ford(referee: Any, player: Any = None, *, key: UUID | None = None) -> Campaign:
    """Create the campaign and fill it. The same `key` again returns the same campaign."""
    member = create_campaign(referee, key or uuid4(), "The Reeve's Silver")
    campaign = member.campaign
    if not campaign.characters.exists():
        player_id = add_player(campaign, player)
        party = campaign.parties.get()
        save_party(member, uuid4(), party.pk, "The Company", open_to_players=True)
        knight = _add_company(member, party, player_id)
        write_journal(member)
        open_market(member)
        _tell_story(member)
        _prepare_gaol(member, party, knight)
        _prepare_barrow(member, party, knight)
        _start_ford(member, party, knight)
        leave_a_little_news(campaign)
    return campaign


def _add_company(member: Member, party: Party, player_id: UUID | None) -> Character:
    """Add the three characters, and return the knight who leads them."""
    ready = {each.name: each for each in member.campaign.ruleset.cards.ready_made()}
    players = {"Sir Hardasbras": None, "Wide Will": player_id, "Madame Miste": player_id}
    newcomers = [
        Newcomer(name, ready[name].card, ready[name].kit, party_id=party.pk, controller_id=player)
        for name, player in players.items()
    ]
    company = add_characters(member, uuid4(), newcomers)
    for character, coins in zip(company, (1240, 385, 720), strict=True):
        change_purse(member, uuid4(), character.pk, coins, "savings")
    change_kit(member, uuid4(), company[0].pk, "Dagger", 1)
    change_kit(member, uuid4(), company[2].pk, "Bandage", 3)
    return company[0]


def _tell_story(member: Member) -> None:
    add_quest(member, "Carry the silver to Marlwick", QUEST, experience=3, coins=1500)
    introduce(
        member,
        add_stranger(member, "Tam Drover", "Peasant"),
        "Shared a fire with the company, and would not say why he goes the long way round the ford.",
        about="Drives cattle to Marlwick twice a year, and knows every crossing.",
        attitude="friendly",
        whereabouts="a day behind, with his herd",
    )


def _start_ford(member: Member, party: Party, knight: Character) -> None:
    ford, bandits = _create_encounter(member, "Ambush at the Ford", FORD_NOTES, party, knight, "Bandits")
    _make_leader(member, _add_ready_made(member, bandits, "Bandit chief", revealed=True))
    _add_ready_made(member, bandits, "Bandit", 4, revealed=True)
    _add_ready_made(member, bandits, "Bandit archer", revealed=True)
    tiger = _add_ready_made(member, _add_side(member, ford, "The reeds"), "Tiger", hidden=True)
    figures.edit_figure(member, uuid4(), ford.pk, tiger.character_id, {"name": "Old Reedstalker"})
    lay_ford(member, ford)
    draw_the_marl_valley(member)
    services.start(member, uuid4(), ford.pk)
    talk.say(member, uuid4(), ford.pk, OPENING)


def _prepare_gaol(member: Member, party: Party, knight: Character) -> None:
    gaol, keepers = _create_encounter(member, "The Sunken Gaol", GAOL_NOTES, party, knight, "Keepers")
    _make_leader(member, _add_ready_made(member, keepers, "Gaoler"))
    _add_ready_made(member, keepers, "Hedge wizard")
    _add_ready_made(member, keepers, "Bandit")
    _add_ready_made(member, _add_side(member, gaol, "What lives below"), "Giant rat", 2)
    lay_gaol(member, gaol)


def _prepare_barrow(member: Member, party: Party, knight: Character) -> None:
    barrow, robbers = _create_encounter(member, "The Barrow by Torchlight", BARROW_NOTES, party, knight, "Robbers")
    _add_ready_made(member, robbers, "Bandit", 2)
    _add_ready_made(member, _add_side(member, barrow, "The dead"), "Skeleton", 2)
    lay_out(member, barrow, (29, 19), BARROW, BARROW_PLACES, natural=False, dark=True)


def _create_encounter(
    member: Member, name: str, notes: str, party: Party, leader: Character, foes: str
) -> tuple[Encounter, Side]:
    """Create an encounter for the party, and return it with the foes' side."""
    encounter = services.create(member, uuid4(), name, party.pk)
    services.edit(member, uuid4(), encounter.pk, {"notes": notes})
    _make_leader(member, encounter.figures.get(character=leader))
    side = encounter.sides.latest("position")
    figures.save_side(member, uuid4(), encounter.pk, side.pk, {"name": foes})
    return encounter, side


def _add_side(member: Member, encounter: Encounter, name: str) -> Side:
    figures.save_side(member, uuid4(), encounter.pk, None, {"name": name})
    return encounter.sides.get(name=name)


def _add_ready_made(member: Member, side: Side, name: str, count: int = 1, **how: bool) -> Figure:
    """Add figures from a ready-made card, and return the last of them."""
    figures.add_figures(member, uuid4(), side.encounter_id, side.pk, f"ready:{name}", count, **how)
    return side.figures.latest("position")


def _make_leader(member: Member, figure: Figure) -> None:
    figures.change_figure(member, uuid4(), figure.encounter_id, figure.character_id, "lead")
