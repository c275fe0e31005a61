"""The recap, as one reader may know it. It uses only entries that they can read, so it adds no secret of its own."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Struct

from campaigns.log.changes import Add, Change
from campaigns.log.reading import entries_of
from campaigns.log.story import Story
from campaigns.log.talk import CHAT_ENTRY, ROLL_ENTRY
from campaigns.log.undoing import UNDO_AND_REDO_KEYS, changes_of
from campaigns.models import Campaign, Entry
from characters.amendments.services import REQUEST_ENTRY
from characters.models import Character
from characters.showing import as_figure
from encounters.models import Encounter
from encounters.play.real_dice import CANCEL_ENTRY
from encounters.services import PAUSE_ENTRY
from encounters.state.arrangement import ARRANGE_ENTRY
from rules.engine.explain import Line, listed
from rules.engine.scene import AnyFigure
from rules.engine.secrecy import Reader, badges_for, reads_all, sees, sentence
from rules.interface.step import Step

MAX_ENTRIES = 5000
KINDS_LEFT_OUT = (
    *UNDO_AND_REDO_KEYS,
    CHAT_ENTRY.key,
    ROLL_ENTRY.key,
    PAUSE_ENTRY.key,
    CANCEL_ENTRY.key,
    REQUEST_ENTRY.key,
)


class MoveRecap(Struct, frozen=True):
    """What happened in one move."""

    move: int
    sentences: list[str]


class Recap(Struct, frozen=True):
    """An encounter move by move, with a summary of who fell, who was hurt and what it cost."""

    moves: list[MoveRecap]
    fallen: list[str]
    hurt: list[str]
    costs: list[str]
    cut_short: bool


@dataclass
class _Fate:
    """What the encounter did to one figure."""

    name: str = ""
    known: bool = False  # the reader can read its card
    before: dict[str, dict[str, Any]] = field(default_factory=lambda: {"status": {}, "stance": {}})
    after: dict[str, dict[str, Any]] = field(default_factory=lambda: {"status": {}, "stance": {}})
    kit: Counter[str] = field(default_factory=Counter)
    coins: int = 0

    def include(self, change: Change) -> None:
        """Take account of one change. Changes are given oldest first."""
        column, _, key = change.field.partition(".")
        if not isinstance(change, Add):
            if key and column in self.after:
                self.before[column].setdefault(key, change.before)
                self.after[column][key] = change.after
        elif self.known and change.store in ("kit", "stowed"):
            self.kit[change.field] += change.amount
        elif self.known and change.field == "coins":
            self.coins += change.amount


def recap_of(encounter: Encounter, reader: Reader) -> Recap:
    """Retell an encounter from those of its entries that the reader can read."""
    rows = encounter.figures.select_related("character__type").prefetch_related("character__items")
    characters = {str(row.character_id): row.character for row in rows}
    # A change's subject is a character or its row in the encounter.
    figure_ids = {each: each for each in characters} | {str(row.pk): str(row.character_id) for row in rows}
    entries = (
        entries_of(encounter.campaign_id).filter(place=encounter.pk, undone=False).exclude(kind__in=KINDS_LEFT_OUT)
    )
    if not reader.is_referee:
        entries = entries.filter(for_everyone=True) | entries.filter(for_members__contains=[reader.id])
    loaded = list(entries.select_related(None).defer("data").order_by("id")[: MAX_ENTRIES + 1])
    moves: dict[int, list[str]] = {}
    fates: dict[str, _Fate] = {}
    move = 1
    for entry in loaded[:MAX_ENTRIES]:
        story, move = msgspec.convert(entry.story, Story), entry.move or move
        if entry.chained:
            for text in dict.fromkeys(sentences_of(encounter.campaign, entry, story, reader)):
                moves.setdefault(move, []).append(text)
        for change in _gains_and_losses(list(changes_of(entry))):
            who = figure_ids.get(change.subject)
            if who and who in story.cast and sees(reader, story.cast, who):
                fate = fates.setdefault(who, _Fate())
                fate.name, fate.known = story.cast[who].name, reads_all(reader, story.cast, [who])
                fate.include(change)
    told = [MoveRecap(number, sentences) for number, sentences in moves.items()]
    recap = Recap(told, fallen=[], hurt=[], costs=[], cut_short=len(loaded) > MAX_ENTRIES)
    for who, fate in fates.items():
        _add_to_summary(recap, encounter.campaign, characters[who], fate)
    return recap


def _gains_and_losses(changes: list[Change]) -> Iterator[Change]:
    """Return the changes, less the kit that an extra is given with its copy of a card, which it came with."""
    given_a_card = {each.subject for each in changes if not isinstance(each, Add) and each.field == "card"}
    return (each for each in changes if not (isinstance(each, Add) and each.subject in given_a_card))


def sentences_of(campaign: Campaign, entry: Entry, story: Story, reader: Reader) -> Iterator[str]:
    """Yield an entry's headline, and what else befell someone.

    Dice, misses, the bookkeeping of cards and the referee's work on the board and the sides are left to the log.
    """
    action = campaign.ruleset.play.actions.get(entry.kind)
    routine = entry.kind in (campaign.ruleset.play.end_move.key, Step.key) or (action and action.routine)
    is_arranging = entry.kind == ARRANGE_ENTRY.key
    if is_arranging and not any(map(_is_coming_or_going, changes_of(entry))):
        return
    for line in story.shown_to(reader):
        if not isinstance(line, Line) or line.minor or (is_arranging and not line.who):
            continue
        is_headline = line is story.lines[0]
        befell_someone = line.who and not line.gives_away and not (action and action.edits)
        if (is_headline and not routine) or (not is_headline and befell_someone):
            text = sentence(line, story.cast, reader)
            yield text if text.endswith((".", "!", "?")) else f"{text}."


def _is_coming_or_going(change: Change) -> bool:
    """Return whether a figure arrives, leaves, changes sides or comes into view."""
    if isinstance(change, Add) or change.store != "figure":
        return False
    return change.field in ("presence", "side_id") or (change.field == "hidden" and not change.after)


def _add_to_summary(recap: Recap, campaign: Campaign, character: Character, fate: _Fate) -> None:
    """Add a figure to the recap's lists of the fallen, the hurt and the costs, where it belongs there."""
    ruleset, rules = campaign.ruleset, campaign.rules
    was, now = (_as_logged(campaign, character, state) for state in (fate.before, fate.after))
    before, after = (badges_for(ruleset.display.badges(each, rules), reads_card=fate.known) for each in (was, now))
    new = [each for each in after if each not in before]
    out = {each.label for each in ruleset.play.gate.conditions(now, rules) if each.helpless or each.gone}
    if labels := [each.label for each in new if each.label in out]:
        recap.fallen.append(f"{fate.name}: {listed(labels)}")
    elif labels := [each.label for each in new if each.tone in ("bad", "warn")]:
        recap.hurt.append(f"{fate.name}: {listed(labels)}")
    for verb, sign in (("used or lost", -1), ("gained", 1)):
        things = [f"{item} × {count * sign}" for item, count in fate.kit.items() if count * sign > 0]
        if fate.coins * sign > 0:
            things.append(ruleset.money(abs(fate.coins)))
        if things:
            recap.costs.append(f"{fate.name} {verb} {listed(things)}")


def _as_logged(campaign: Campaign, character: Character, state: dict[str, dict[str, Any]]) -> AnyFigure:
    """Return the figure from the logged values alone.

    What has happened to the character since is no part of this story.
    """
    figure = as_figure(campaign, character, stance=state["stance"])
    return msgspec.structs.replace(figure, status=msgspec.convert(state["status"], campaign.ruleset.stored.status))
