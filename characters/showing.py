"""Characters as a template receives them. Call these only for characters that the viewer may read."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

import msgspec
from django.urls import reverse
from msgspec import Struct
from msgspec.structs import replace

from campaigns.models import Campaign, Member
from characters.access import characters_for, may_read, parties_for
from characters.healing.forecast import fit_words, is_healing
from characters.healing.spans import spans_of
from characters.models import Character
from characters.natures import carried_natures
from rules.engine.display import Badge, CardFace, Stat
from rules.engine.scene import AnyFigure, Figure
from rules.text.sorting import alphabetical


class ShownCard(Struct, frozen=True):
    """A card, with whatever of its character's state and links the viewer gets."""

    name: str
    face: CardFace
    url: str = ""
    player: str = ""
    badges: Sequence[Badge] = ()
    gauges: Sequence[Stat] = ()
    portrait: str = ""  # its address
    count: int = 1  # of the figures that share it
    fit: str = ""  # when one who is hurt will be


class ShownParty(Struct, frozen=True):
    """A party with its cards, or a group of characters that are in none and so has no `id`."""

    id: UUID | None
    name: str
    open_to_players: bool
    cards: list[ShownCard]


def as_figure(campaign: Campaign, character: Character, *, stance: Any = None, **fields: Any) -> AnyFigure:
    """Return the character as the rules see it. `fields` sets further fields of the `Figure`."""
    ruleset = campaign.ruleset
    return Figure(
        id=str(character.pk),
        name=fields.pop("name", None) or str(character),
        side=fields.pop("side", ""),
        card=character.read_card(campaign),
        status=msgspec.convert(character.status, ruleset.stored.status),
        stance=msgspec.convert(stance or {}, ruleset.stored.stance),
        kit=fields.pop("kit") if "kit" in fields else character.read_kit(),
        natures=fields.pop("natures") if "natures" in fields else carried_natures(campaign, character),
        played=character.controller_id is not None,
        **fields,
    )


def portrait_url(character: Character) -> str:
    """Return the portrait's address, or an empty string. An extra without one of its own has its type's."""
    shown = character if character.portrait_id else character.type
    if shown is None or shown.portrait_id is None:
        return ""
    return f"{reverse('portrait', args=[shown.campaign_id, shown.pk])}?v={shown.portrait_id}"


def show_card(campaign: Campaign, name: str, card: Any) -> ShownCard:
    """Return a bare card, with no character behind it."""
    return ShownCard(name, campaign.ruleset.cards.face(card, campaign.rules))


def show_face_up(viewer: Member, character: Character, name: str) -> ShownCard:
    """Return a card that lies face up on the table. A foe's notes and portrait stay the referee's even then."""
    card = show_card(viewer.campaign, name, character.read_card(viewer.campaign))
    if may_read(viewer, character):
        return replace(card, url=character.get_absolute_url(), portrait=portrait_url(character))
    return replace(card, face=replace(card.face, notes=""))


def show_character(campaign: Campaign, character: Character) -> ShownCard:
    """Return a character's card as it is now armed, with its player, wounds and conditions."""
    ruleset, rules, figure = campaign.ruleset, campaign.rules, as_figure(campaign, character)
    has_status = character.role != Character.Role.TYPE
    controller = character.controller
    return ShownCard(
        figure.name,
        ruleset.cards.face(ruleset.kit.as_armed(figure, rules), rules),
        character.get_absolute_url(),
        str(controller) if controller and not controller.removed_at else "",
        ruleset.display.badges(figure, rules) if has_status else (),
        ruleset.display.gauges(figure, rules) if has_status else (),
        portrait_url(character),
    )


def show_with_recovery(campaign: Campaign, characters: Sequence[Character]) -> list[ShownCard]:
    """Return `show_character` of each, and on the cards of the hurt when they will be fit."""
    fit = recoveries(campaign, characters)
    return [replace(show_character(campaign, each), fit=fit.get(each.pk, "")) for each in characters]


def recoveries(campaign: Campaign, characters: Iterable[Character]) -> dict[UUID, str]:
    """Say, by id, when each of the characters whom time is healing will be fit."""
    in_play = (each for each in characters if each.role == Character.Role.CHARACTER and not each.archived)
    figures = {each: as_figure(campaign, each, natures={}) for each in in_play}
    hurt = {each: figure for each, figure in figures.items() if is_healing(campaign, figure)}
    spans = spans_of(campaign, list(hurt))
    return {each.pk: fit_words(campaign, figure, spans.get(figure.id, ())) for each, figure in hurt.items()}


def show_parties(viewer: Member, *, only_public: bool = False) -> list[ShownParty]:
    """Return each party that the viewer may know of with its cards, and then everyone else."""
    characters = characters_for(viewer).filter(role=Character.Role.CHARACTER, archived=False).prefetch_related("items")
    parties = [party for party in parties_for(viewer) if party.open_to_players or not only_public]
    shown = {
        party.pk: ShownParty(party.pk, party.name, party.open_to_players, [])
        for party in sorted(parties, key=alphabetical)
    }
    others = ShownParty(None, "Other characters", True, [])
    unseen = ShownParty(None, "The referee's characters", False, [])
    listed = sorted((each for each in characters if each.is_public or not only_public), key=alphabetical)
    for character, card in zip(listed, show_with_recovery(viewer.campaign, listed), strict=True):
        if character.party_id in shown:
            group = shown[character.party_id]
        elif character.is_public:
            group = others
        else:
            group = unseen
        group.cards.append(card)
    return [*shown.values(), *(group for group in (others, unseen) if group.cards)]
