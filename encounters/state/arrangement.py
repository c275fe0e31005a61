"""One change to who is in an encounter and how they stand. It is private before the start, and play after it."""

from collections.abc import Callable, Iterator, Sequence
from uuid import UUID

import msgspec

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.log.changes import Change
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import story_from
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from characters.goods.kits import is_dead
from characters.goods.store import kit_changes
from characters.models import Character
from characters.showing import as_figure
from encounters.models import Encounter, Figure, Presence, Side, State
from encounters.state import numbering
from encounters.state.draft import Draft
from encounters.state.drawings import is_of_board
from encounters.state.loading import load_kits
from encounters.state.table import Table
from encounters.state.witnessing import Witness
from rules.dice.sources import RandomDice, TypedDice
from rules.engine.briefs import Brief, Mind, mind_under
from rules.engine.explain import Line, Throw
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import Scene
from rules.refusal import Refusal
from rules.text.folding import name_key

ARRANGE_ENTRY = EntryKind("arrange", LogFilter.STAGING)
PREPARE_ENTRY = EntryKind("prepare", filter=None, final=True)  # put right on the encounter's own page
EDITOR_STEP = "editor"  # in the data of an entry that the board's editor can turn back: "edit", "undo" or "redo"

MAX_FIGURES = 300


def is_laying_out(change: Change) -> bool:
    """Return whether a change is to the board, to where a figure or a pin is on it, or to a figure's orders."""
    positions = (("figure", "at"), ("figure", "brief"), ("place", "pin"), ("place", "outline"))
    return is_of_board(change.store, change.field) or (change.store, change.field.partition(".")[0]) in positions


class Arrangement:
    """The changes and lines of one entry, while the referee's change to a table is being worked out."""

    def __init__(self, table: Table) -> None:
        self.table, self.encounter = table, table.encounter
        self.preparing = self.encounter.state == State.PREPARING
        self.draft = Draft()
        self.sight_before = None if self.preparing else table.sight()
        self.lines: list[Line] = []
        self.details: list[Line | Throw] = []  # of the throws that were made for new extras' cards

    def say(self, text: str, figure: Figure | None = None, side: Side | None = None, *, secret: bool = False) -> None:
        """Add a line to the entry's story. The text may have the slots {who} and {side}."""
        slots = {}
        if figure:
            slots["who"] = str(figure.character_id)
        if side:
            slots["side"] = str(side.pk)
        self.lines.append(Line(text, slots, secret=secret))

    def outcome(self, kind: EntryKind = ARRANGE_ENTRY) -> Outcome:
        """Return what is to be recorded: a secret entry in preparation, and an action of this kind in play."""
        if self.preparing:
            story = story_from([*self.lines, *self.details], self.table.cast())
            data = {EDITOR_STEP: "edit"} if any(map(is_laying_out, self.draft.changes)) else {}
            return Outcome(PREPARE_ENTRY, story.secret(), self.draft.changes, self.encounter.pk, data=data)
        self._look_about()
        witness = Witness(self.table, self.draft, self.sight_before)
        cast, observed = self.table.cast(witness), witness.observed()
        story = story_from([*self.lines, *witness.announcements(cast), *self.details], cast)
        return Outcome(
            kind, story, self.draft.changes, self.encounter.pk, self.encounter.move, chained=True, observed=observed
        )

    def _look_about(self) -> None:
        """Let figures under orders notice whatever the change has put in their view."""
        table, rows = self.table, self.table.figures
        if not (table.ruleset.autopilot and any(table.brief_of(row).duty for row in rows.values())):
            return
        table.read_again(table.rows)
        play: AnyPlay = Play(table.scene, TypedDice())
        table.ruleset.autopilot.look(play)
        for figure_id in play.minded:
            self.draft.rewrite(rows[figure_id], "mind", play[figure_id].mind)
        self.details += play.details
        table.read_again(play.minded)

    def give_orders(self, row: Figure, brief: Brief) -> None:
        """Give a figure new orders, from where it now stands. An ambusher hides, and a sleeper forgets its foes."""
        was, mind = self.table.brief_of(row), msgspec.convert(row.mind, Mind)
        self.draft.rewrite(row, "brief", brief)
        self.draft.rewrite(row, "mind", mind_under(brief, was, mind, played=bool(row.character.controller_id)))
        if brief.duty == "ambush" and not row.hidden:
            self.hide(row)

    def side(self, side_id: object) -> Side:
        """Return a side that can be changed, or raise `NotFound`. The standing table's cannot be."""
        if self.table.between_fights or str(side_id) not in self.table.sides:
            raise NotFound
        return self.table.sides[str(side_id)]

    def figure(self, figure_id: object) -> Figure:
        """Return the row of a figure who is present or has left, by its character's id."""
        row = self.table.rows.get(str(figure_id))
        if row is None:
            raise NotFound
        if row.presence == Presence.ABSENT:
            raise Refusal("That figure is no longer in the encounter.")
        return row

    def is_out_of_sight(self, row: Figure) -> bool:
        """Return whether, in play and before this change, a figure was hidden only by walls, darkness or paint."""
        return self.sight_before is not None and self.sight_before.is_out_of_sight(str(row.character_id))

    def add_extras(self, pattern: Character, count: int, side: Side, *, hidden: bool, revealed: bool) -> list[Figure]:
        """Add `count` new extras of the type `pattern`. They follow the type until they are engaged."""
        self._check_room_for(count)
        status = as_json(self.table.ruleset.stored.status())
        extras = [
            Character(campaign=self.table.campaign, role=Character.Role.EXTRA, type=pattern, status=status)
            for _ in range(count)
        ]
        Character.objects.bulk_create(extras)
        in_use = (row.series for row in self.table.rows.values() if row.character.type_id == pattern.pk and row.series)
        series = next(in_use, f"={pattern.name.casefold()}")
        rows = self._new_rows(extras, side, series)
        for row in rows:
            self.enter(row, side, hidden=hidden, revealed=revealed)
        return rows

    def add_characters(self, characters: Sequence[Character], side: Side, *, hidden: bool, revealed: bool) -> None:
        """Add those of the characters who are not yet in the encounter."""
        coming = [each for each in characters if str(each.pk) not in self.table.figures]
        if not characters:
            raise Refusal("That party has nobody in it.", "who")
        if not coming:
            raise Refusal("They are already in this encounter.", "who")
        if self.preparing:
            coming = [each for each in coming if not is_dead(self.table.campaign, each)]
            if not coming:
                raise Refusal("The dead can be brought in only once the encounter has started.", "who")
        self._check_room_for(len(coming))
        load_kits(coming)
        self._new_rows([each for each in coming if str(each.pk) not in self.table.rows], side, "")
        for character in coming:
            self.enter(self.table.rows[str(character.pk)], side, hidden=hidden, revealed=revealed)

    def enter(self, row: Figure, side: Side, *, hidden: bool, revealed: bool) -> None:
        """Make a row present on a side. In play, its character is engaged at once."""
        self.draft.set(row, presence=Presence.PRESENT, side_id=side.pk, hidden=hidden, veiled=False, revealed=revealed)
        if not hidden:
            self._come_into_view(row)
        elif not row.number:
            numbering.give_letter(self.draft, self.encounter, row)
        if not self.preparing:
            self.engage(row)
        self.say("{who} arrives", row)

    def engage(self, row: Figure) -> None:
        """Bring a character into the fight. An extra gets its own copy of its type's card, kit and purse."""
        character = row.character
        if character.archived:
            raise Refusal(f"{character} is out of play. Bring them back first, under Characters.", "who")
        if character.engaged_in not in (None, self.encounter.pk):
            other = Encounter.objects.get(pk=character.engaged_in)
            raise Refusal(f"{character} is still in {other}. Finish that, or have them leave it.", "who")
        if character.card is None:
            pattern = character.pattern
            self.draft.add(*kit_changes(character.pk, character.read_kit()))
            self.draft.set(
                character, name=str(character), card=as_json(self._card_for_extra(character)), coins=pattern.coins
            )
        elif character.role == Character.Role.CHARACTER:
            campaign = self.table.campaign
            figure = as_figure(campaign, character, stance=row.stance, natures={})
            if (stance := campaign.ruleset.play.arriving(figure, campaign.rules)) != figure.stance:
                self.draft.rewrite(row, "stance", stance)
        self.draft.set(character, engaged_in=self.encounter.pk)

    def remove(self, row: Figure) -> None:
        """Take a figure out. In play it is marked as having left, and can rejoin."""
        if self.table.between_fights or row.presence != Presence.PRESENT:
            raise Refusal(f"{self.table.name(row)} is not in an encounter.")
        if not self.preparing:
            self.draft.set(row.character, engaged_in=None)
            self._withdraw(row)
        else:
            numbering.give_up_number(self.draft, self.encounter, row, list(self.table.rows.values()))
            numbering.give_up_letter(self.draft, self.encounter, row, list(self.table.rows.values()))
        self.draft.set(row, presence=Presence.ABSENT if self.preparing else Presence.LEFT)
        self.say("{who} leaves", row)

    def hide(self, row: Figure) -> None:
        self.draft.set(row, hidden=True, veiled=False, given_away=False)
        self._withdraw(row)
        if self.preparing:
            numbering.give_up_number(self.draft, self.encounter, row, list(self.table.rows.values()))
            numbering.give_letter(self.draft, self.encounter, row)
        self.say("{who} is hidden", row)

    def show(self, row: Figure) -> None:
        """Stop hiding a figure. In play, one that is only out of sight is shown to the players all the same."""
        board = self.table.board
        under_paint = board.laid and not board.sight and row.at is not None and board.is_unrevealed(row.at)
        give_away = not self.preparing and (under_paint or not self.table.is_concealed(row))
        self.draft.set(row, hidden=False, veiled=False, given_away=give_away)
        self._come_into_view(row)
        self.say("{who} comes into view", row)

    def rename(self, row: Figure, name: str) -> None:
        """Give an extra a name of its own, in place of its number."""
        self._check_name_is_free(row, name)
        if self.preparing:
            numbering.give_up_number(self.draft, self.encounter, row, list(self.table.rows.values()))
            self._check_name_is_free(row, name)  # the others have moved down
        was = self.table.names()[str(row.character_id)]
        numbering.retire_number(self.draft, self.encounter, row)
        self.draft.set(row, series="")
        self.draft.set(row.character, name=name)
        self.lines.append(Line("{was} is now called {who}", {"who": str(row.character_id)}, {"was": was}))

    def _check_name_is_free(self, row: Figure, name: str) -> None:
        """Refuse a name that another figure has. Only a referee renames, so this may tell of a hidden one."""
        for figure_id, taken in self.table.names().items():
            other = self.table.rows[figure_id]
            if other != row and other.presence != Presence.ABSENT and name_key(taken) == name_key(name):
                raise Refusal(f"There is already a figure called {taken}. Choose another name.", "name")

    def _card_for_extra(self, extra: Character) -> object:
        """Return a copy of the type's card, with whatever the rule set throws anew for each copy."""
        campaign, ruleset = self.table.campaign, self.table.ruleset
        figure = as_figure(campaign, extra)
        play: AnyPlay = Play(Scene(campaign.rules, {figure.id: figure}, {}, ruleset.stored.ground()), RandomDice())
        ruleset.play.roll_for_copy(play, figure.id)
        self.details += play.details
        return play[figure.id].card

    def _come_into_view(self, row: Figure) -> None:
        if self.preparing:
            numbering.give_number(self.draft, self.encounter, row)
            numbering.give_up_letter(self.draft, self.encounter, row, list(self.table.rows.values()))

    def _withdraw(self, row: Figure) -> None:
        """Take a figure out of any melee."""
        ruleset = self.table.ruleset
        self.draft.rewrite(row, "stance", ruleset.play.withdrawn(msgspec.convert(row.stance, ruleset.stored.stance)))

    def _check_room_for(self, count: int) -> None:
        if len(self.table.figures) + count > MAX_FIGURES:
            raise Refusal(f"An encounter holds no more than {MAX_FIGURES} figures.", "count")

    def _new_rows(self, characters: Sequence[Character], side: Side, series: str) -> list[Figure]:
        """Save a row for each character. They start absent, so that their arrival is a change to undo."""
        stance, taken = as_json(self.table.ruleset.stored.stance()), len(self.table.rows)
        rows = Figure.objects.bulk_create(
            Figure(
                encounter=self.encounter, character=each, side=side, position=taken + i, series=series, stance=stance
            )
            for i, each in enumerate(characters)
        )
        self.table.rows |= {str(row.character_id): row for row in rows}
        return rows


def open_arrangement(member: Member, encounter_id: UUID) -> Arrangement:
    """Load an encounter for a referee to change, unless it is finished."""
    require_referee(member)
    table = Table.of(member, encounter_id)
    if table.encounter.state == State.FINISHED:
        raise Refusal("This encounter is finished. Undo that to go on with it, or copy it to play it again.")
    return Arrangement(table)


def arrange(by: Member, key: UUID, encounter_id: UUID, change: Callable[[Arrangement], object]) -> list[Entry]:
    """Run `change` under the campaign's lock, and record an entry if it changed anything."""

    def decide(member: Member) -> Iterator[Outcome]:
        arrangement = open_arrangement(member, encounter_id)
        change(arrangement)
        if arrangement.draft.changes:
            yield arrangement.outcome()

    return record(by, key, decide)
