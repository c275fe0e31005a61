"""Who is hurt, and the care that they are given."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

from django.db.models import prefetch_related_objects
from msgspec import Struct
from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.log.changes import json_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Campaign, Member
from characters.access import access_character, characters_for, controls, in_play_for
from characters.goods import holders
from characters.healing.forecast import fit_words, is_healing
from characters.healing.spans import spans_of
from characters.models import Character
from characters.showing import as_figure
from rules.engine.display import Badge
from rules.engine.explain import count, listed
from rules.engine.mending import Care
from rules.engine.scene import AnyFigure
from rules.interface.healing import Span, dressings_left, regimen_at
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

CARE_ENTRY = EntryKind("care", LogFilter.TIME)
# For each field of `Care`, what is said when it is set and when it is cleared.
SAID = {
    "bed": ("{who} is given a bed", "{who} gives up the bed"),
    "healer": ("{who} is put in a healer's care", "{who} leaves the healer's care"),
    "spares_dressings": ("{who} keeps the dressings for later", "{who} will use dressings as they are needed"),
}


class Switch(Struct, frozen=True):
    """A button that gives one kind of care, or takes it away."""

    name: str  # a field of `Care`
    label: str
    on: bool


class Patient(Struct, frozen=True):
    """One who is hurt, as a template receives them."""

    id: UUID
    name: str
    url: str
    is_public: bool
    hurt: str
    fit: str
    regimen: str
    switches: list[Switch]


class Afflicted(Struct, frozen=True):
    """One who has conditions, each with when it will end."""

    name: str
    url: str
    badges: list[Badge]


def show_hurt(viewer: Member) -> dict[str, Any] | None:
    """Return the context of `calendar/hurt.html`, or None if the viewer knows of nobody who is hurt."""
    patients, afflicted = patients_for(viewer), list(_afflicted(viewer))
    return {"patients": patients, "afflicted": afflicted} if patients or afflicted else None


def _afflicted(viewer: Member) -> Iterator[Afflicted]:
    """Yield those of the company who carry a condition from one fight to the next."""
    campaign = viewer.campaign
    company = (each for each in in_play_for(viewer) if each.is_public and not each.engaged_in)
    with_effects = sorted((each for each in company if each.status.get("effects")), key=alphabetical)
    prefetch_related_objects(with_effects, "items")
    for character in with_effects:
        figure, conditions = as_figure(campaign, character, natures={}), campaign.rules.conditions
        keys = {each.condition for each in figure.status.effects}
        labels = {conditions[key].label for key in keys if key in conditions}
        badges = [each for each in campaign.ruleset.display.badges(figure, campaign.rules) if each.label in labels]
        if badges:
            yield Afflicted(figure.name, character.get_absolute_url(), badges)


def patients_for(viewer: Member) -> list[Patient]:
    """Return the living who are hurt, the party first."""
    campaign, clock = viewer.campaign, viewer.campaign.ruleset.clock
    if not (clock and (healing := clock.healing)):
        return []
    characters = characters_for(viewer).filter(role=Character.Role.CHARACTER, archived=False).prefetch_related("items")
    hurt: dict[Character, tuple[AnyFigure, str]] = {}
    for character in sorted(characters, key=lambda each: (not each.is_public, alphabetical(each))):
        figure = as_figure(campaign, character, natures={})
        if (words := healing.hurt(figure, campaign.rules)) and not campaign.ruleset.trade.is_dead(figure):
            hurt[character] = figure, words
    spans = spans_of(campaign, list(hurt))
    return [_patient(viewer, each, figure, words, spans.get(figure.id, ())) for each, (figure, words) in hurt.items()]


def _patient(viewer: Member, character: Character, figure: AnyFigure, hurt: str, spans: Sequence[Span]) -> Patient:
    campaign = viewer.campaign
    heals = is_healing(campaign, figure)
    return Patient(
        character.pk,
        figure.name,
        character.get_absolute_url(),
        character.is_public,
        hurt,
        fit_words(campaign, figure, spans) if heals else "Will not heal without the referee's word",
        _regimen_words(campaign, figure, spans) if heals else "",
        list(_switches(viewer, figure, spans)) if heals and controls(viewer, character) else [],
    )


def _regimen_words(campaign: Campaign, figure: AnyFigure, spans: Sequence[Span]) -> str:
    regimen = regimen_at(campaign.hour, figure.status.mending, figure.status.care, spans)
    has = {"a bed": regimen.bed, "a healer": regimen.healer, "a dressing on": regimen.dressed}
    care = [name for name, it in has.items() if it]
    if left := dressings_left(figure):
        care.append(f"{count(left, 'dressing')} in the kit")
    return f"{regimen.doing}, with {listed(care)}" if care else regimen.doing


def _switches(viewer: Member, figure: AnyFigure, spans: Sequence[Span]) -> Iterator[Switch]:
    """Yield the switches that would make a difference: none for what the place has anyway, or for a bed on the road."""
    care: Care = figure.status.care
    given = regimen_at(viewer.campaign.hour, figure.status.mending, Care(), spans)
    if viewer.is_referee and given.stays:
        if care.bed or not given.bed:
            yield Switch("bed", "Bed", care.bed)
        if care.healer or not given.healer:
            yield Switch("healer", "Healer", care.healer)
    if dressings_left(figure):
        yield Switch("spares_dressings", "Keep the dressings", care.spares_dressings)


def set_care(by: Member, key: UUID, character_id: UUID, name: str, *, on: bool) -> None:
    """Set one field of a character's `Care`. A player decides only about the dressings."""

    def decide(member: Member) -> Iterator[Outcome]:
        character = access_character(member, character_id, to_change=True)
        if name != "spares_dressings":
            require_referee(member)
        figure = as_figure(member.campaign, character, natures={})
        if not is_healing(member.campaign, figure):
            raise Refusal(f"{character} has no hurt that care would help.")
        status = replace(figure.status, care=replace(figure.status.care, **{name: on}))
        if changes := list(json_changes(character, "status", status)):
            line = holders.line(SAID[name][0 if on else 1], who=character)
            yield holders.outcome(CARE_ENTRY, [character], [line], changes)

    record(by, key, decide)
