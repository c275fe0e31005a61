"""Tora, 502: the Mythus sample, built through the same services that the pages use."""

from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from msgspec.structs import replace

from campaigns.calendar.services import set_date
from campaigns.journal.services import write_page
from campaigns.models import Campaign, Member
from campaigns.services import create_campaign
from characters.belongings.services import change_purse
from characters.cards.services import Newcomer, add_characters
from characters.market.merchants import MerchantSettings, save_merchant, set_ware
from characters.models import Party
from characters.parties.services import save_party
from encounters import services
from encounters.play import figures
from morval_site.sample.boards import Drawing, lay_out
from morval_site.sample.members import add_player, leave_a_little_news
from morval_site.sample.regions import draw_western_tora
from morval_site.sample.story import add_quest, introduce
from morval_site.sample.tora_journal import PAGES
from rules.interface.calendar import Date
from rules.mythus.ruleset import MYTHUS

LANE: list[Drawing] = [
    ("paved", "8 3,22 3,22 8,8 8", "Anvil Lane", {}),
    ("paved", "1 1,8 1,8 10,1 10", "The smithy", {}),
    ("wall", "8 4.5,8 1,1 1,1 10,8 10,8 6.5", "", {}),
    ("wall", "8 3,22 3", "", {}),
    ("wall", "8 8,22 8", "", {}),
    ("door", "8 4.5,8 6.5", "Smithy door", {}),
]
PLACES = {"Ilse Marrow": (10.5, 4.6), "Brannoc": (10.2, 6.5), "Watchman 1": (12, 6.6), "Watchman 2": (12.3, 4.5)}
OUR_PRICES = {"Bo stick": 20, "Helmet": 300, "Iron bar": 30, "Leather armour": 250}
BRAWL_NOTES = """\
Two watchmen have come for Brannoc and his ingot. They want an arrest, and give up when one of them is down.

Start the encounter, and follow the Due strip: initiative, then each action as the timeline reaches it. Ilse might \
jab, grab and lock a joint. To bring in their sergeant, add an Armar under Arrivals.

Before that, under Plans in Camp, Brannoc can craft a better weapon."""
QUEST = """\
The watch has come to [[Anvil Lane]] with [[A warrant]] for [[Brannoc]] and his ingot.

- [ ] Keep Brannoc out of the cells
- [ ] Find out who asked for the warrant
- [ ] Put the ingot somewhere safe"""


@transaction.atomic
def build_tora(referee: Any, player: Any = None, *, key: UUID | None = None) -> Campaign:
    """Create the campaign and fill it. The same `key` again returns the same campaign."""
    member = create_campaign(referee, key or uuid4(), "Tora, 502", MYTHUS.key)
    campaign = member.campaign
    if not campaign.characters.exists():
        player_id = add_player(campaign, player)
        party = campaign.parties.get()
        set_date(member, uuid4(), Date(year=502, month=3, day=9, hour=8))
        save_party(member, uuid4(), party.pk, "The smithy", open_to_players=True)
        _add_people(member, party, player_id)
        _open_stall(member)
        _prepare_brawl(member, party)
        for page in PAGES:
            write_page(member, uuid4(), page)
        draw_western_tora(member)
        _tell_story(member)
        leave_a_little_news(campaign)
    return campaign


def _add_people(member: Member, party: Party, player_id: UUID | None) -> None:
    ready = {each.name: each for each in MYTHUS.cards.ready_made()}
    artist, smith, master = ready["Martial artist"], ready["Smith"], ready["Master"]
    newcomers = [
        Newcomer(
            "Ilse Marrow",
            replace(artist.card, description="Martial artist"),
            artist.kit,
            party_id=party.pk,
            controller_id=player_id,
        ),
        Newcomer("Brannoc", replace(smith.card, description="Smith"), smith.kit | {"Iron bar": 3}, party_id=party.pk),
        Newcomer("Master Oru", replace(master.card, description="Ilse's teacher"), master.kit),
    ]
    ilse, brannoc, _ = add_characters(member, uuid4(), newcomers)
    for character, coins in ((ilse, 420), (brannoc, 1850)):
        change_purse(member, uuid4(), character.pk, coins, "savings")


def _tell_story(member: Member) -> None:
    add_quest(member, "Clear Brannoc's name", QUEST, experience=4, favour="the smithy's debts forgiven")
    introduce(
        member,
        member.campaign.characters.get(name="Master Oru"),
        "Told Ilse that a locked wrist ends more quarrels than a broken one.",
        about="Teaches four pupils, and turns away forty.",
        attitude="friendly",
        whereabouts="at his school, behind Anvil Lane",
    )


def _open_stall(member: Member) -> None:
    about = "Arms of every grade at the mouth of Anvil Lane. She buys whatever Brannoc makes."
    values: MerchantSettings = {
        "name": "Widow Harl's stall",
        "description": about,
        "sections": ("weapons", "armour"),
        "is_open": True,
    }
    stall = save_merchant(member, uuid4(), None, values)
    for item, ask in OUR_PRICES.items():
        set_ware(member, uuid4(), stall.pk, item, ask=ask, bid=ask // 2, stock=None)


def _prepare_brawl(member: Member, party: Party) -> None:
    brawl = services.create(member, uuid4(), "Brawl in Anvil Lane", party.pk)
    services.edit(member, uuid4(), brawl.pk, {"notes": BRAWL_NOTES})
    watch = brawl.sides.latest("position")
    figures.save_side(member, uuid4(), brawl.pk, watch.pk, {"name": "The city watch"})
    figures.add_figures(member, uuid4(), brawl.pk, watch.pk, "ready:Watchman", 2, revealed=True)
    lay_out(member, brawl, (22, 11), LANE, PLACES, natural=False)
