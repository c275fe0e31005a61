"""Campaigns, cards, kit, purses and the journal."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from morval_site.api.schemas.base import FIGURE_ID, OTHER_ID, TIME, Output, about


class Member(Output):
    """A person in the campaign."""

    id: UUID = about("For whispers.", OTHER_ID)
    name: str = about("Their name.", "Pip")
    role: str = about("`player` or `referee`. A referee who plays blind is a player.", "player")


class Turn(Output):
    """A table that is played by post, and waits for you."""

    encounter: UUID = about("Its id.", OTHER_ID)
    text: str = about("What waits.", "Move 3 waits for you for another 5 hours.")
    until: datetime | None = about("When your time is up.", TIME)


class Campaign(Output):
    """A campaign, and your place in it."""

    id: UUID = about("The first part of every other address.", OTHER_ID)
    name: str = about("Its name.", "The Marches")
    ruleset: str = about("`morval` or `mythus`.", "morval")
    date: str = about("The date in the game, in words.", "Day 4, 09:00")
    hour: int = about("The game's clock, in hours from its start.", 81)
    next_session: datetime | None = about("When the group next meets.", TIME)
    you: Member
    may_write: bool = about("Whether this token may act.", True)
    may_type_dice: bool = about("Whether you may use real dice.", False)
    members: list[Member]
    your_turns: list[Turn]


class Party(Output):
    """A party. Its common pool is a kit and a purse under its id."""

    id: UUID = about("Its id.", OTHER_ID)
    name: str = about("Its name.", "The company")


class CardSummary(Output):
    """Whose a card is."""

    id: UUID = about("Also the id of its figure at any table, and of its kit and purse.", FIGURE_ID)
    name: str = about("Its name.", "Wide Will")
    role: str = about("`character`, `type` or `extra`. Players get only characters.", "character")
    party: UUID | None = about("Its party, if you know of that.", OTHER_ID)
    mine: bool = about("Whether you are its player.", True)
    archived: bool = about("Whether it is out of play.", False)


class Stat(Output):
    """A labelled value."""

    label: str = about("As the card has it.", "Fa")
    value: str = about("As the card has it.", "6/12")
    help: str = about("What it means.", "Fatigue")


class Badge(Output):
    """One of a figure's states."""

    label: str = about("The state.", "wounded")
    help: str = about("What it means.", "Fights at −1.")
    tone: str = about("`good`, `plain`, `warn`, `bad` or `out`.", "warn")
    detail: str = about("More about it, such as when it ends.", "")


class CardTable(Output):
    """A table on a card."""

    columns: list[Stat]
    rows: list[list[str]] = about("The first cell of each row names it.", [["Dagger", "35"]])


class CardFace(Output):
    """A card as it is printed."""

    subtitle: str = about("What it is.", "Follower")
    corner: str = about("What is printed in its corner.", "Ob 1.4")
    stats: list[Stat]
    rows: list[Stat]
    notes: str = about("Its open notes.", "")
    tables: list[CardTable]


class Card(CardSummary):
    """A card as its character is now armed, with any wounds and conditions."""

    player: str = about("Its player's name.", "Pip")
    face: CardFace
    numbers: dict[str, int] = about("The numbers that a roll in the chat can name.", {"TR": 1})
    badges: list[Badge]
    gauges: list[Stat]


class Item(Output):
    """Something in a kit."""

    name: str = about("As actions and the market name it.", "Arrow")
    label: str = about("As it is shown.", "Arrow")
    count: int = about("How many, in the smallest unit if it is measured.", 20)
    quantity: str = about("How many, in words.", "20")
    state: str = about("`wielded`, `worn`, `stowed` or blank.", "")
    nature: str = about("What an artefact really is, if you know.", "")


class Kit(Output):
    """What a character or a party has."""

    items: list[Item] = Field(description="What is in use comes first.")


class Purse(Output):
    """The money of a character or a party."""

    coins: int = about("In the rule set's smallest coin.", 30)
    words: str = about("As it is shown.", "2 s 6 p")


class PageSummary(Output):
    """A page of the journal."""

    id: UUID = about("Its id.", OTHER_ID)
    title: str = about("Its title.", "The ford")
    kind: str = about("`place`, `person`, `handout`, `session` or `other`.", "place")
    secret: bool = about("Whether it is for referees alone.", False)


class Page(PageSummary):
    """A page of the journal, with its text."""

    text: str = about("Markdown, without the passages that are hidden from you.", "The toll is **two pfennis**.")
