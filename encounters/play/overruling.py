"""Making a throw again with one verdict, or one die, that is the referee's."""

from collections.abc import Collection, Iterator, Sequence
from uuid import UUID

import msgspec
from msgspec import Struct

from campaigns.log.recording import Outcome
from campaigns.log.undoing import OVERRULES, UnlistedDependents, access_undoable, undo_entries, with_dependents
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import NotFound
from encounters.access import access_encounter
from encounters.models import State
from encounters.play.dependents import dependents
from encounters.play.orders import Stale
from encounters.play.outcomes import outcome_of
from encounters.play.resolving_again import action_of, faces_of, rulings_of
from encounters.state.following import scratch_table
from rules.dice.sources import Dice, Face, KeptDice
from rules.engine.explain import Line, Throw, Verdict
from rules.engine.play import AnyPlay
from rules.engine.resolve import resolve
from rules.engine.secrecy import named_in
from rules.refusal import Refusal


class NewVerdict(Struct, frozen=True):
    """A correction that replaces one of an entry's verdicts."""

    ruling: int  # the index of one of the entry's rulings
    choice: int  # and of one of the verdicts that it could have had


class NewFace(Struct, frozen=True):
    """A correction that replaces what one of an entry's dice showed."""

    die: int  # the index of one of the entry's faces
    value: int


class OverruleTakesMore(UnlistedDependents):
    """An overrule would take back entries that the referee has not been shown.

    It keeps the dice that the new outcome called for, so that the referee agrees to the outcome that they get.
    """

    def __init__(self, entries: Sequence[Entry], outcome: Outcome, thrown: Sequence[Face]) -> None:
        super().__init__(entries)
        self.outcome, self.thrown = outcome, thrown


def overrule_outcomes(
    member: Member,
    entry_id: UUID,
    through: UUID,
    correction: NewVerdict | NewFace,
    dice: Dice,
    shown: Collection[UUID] | None,
) -> Iterator[Outcome]:
    """Yield the undoing of an entry, and then its throw made again, corrected, on the table as it stood then.

    `dice` gives any that the new outcome calls for. `through` and `shown` are as for an undo.
    """
    entry = access_undoable(member, entry_id, through)
    action = action_of(entry, member.campaign.ruleset)
    if action is None or entry.place is None:
        raise NotFound
    encounter = access_encounter(member, entry.place)
    if encounter.state == State.PAUSED:
        raise Stale("This encounter is paused, so nothing was done.")
    faces, verdicts = _corrected_throw(entry, correction)
    first_throw = member.campaign.entries.filter(uuid=entry.data.get(OVERRULES)).first() or entry
    then = scratch_table(encounter, with_bystanders=action.everyone)
    then.wind_back(then.entries_from(first_throw.pk))
    command = msgspec.convert(entry.data["command"], action)
    play = resolve(command, then.table.scene_for(action), KeptDice(faces, dice), verdicts)
    if isinstance(correction, NewFace):
        _tell_of_new_face(play, faces_of(entry)[correction.die], faces[correction.die])
    outcome = outcome_of(
        then.table, command, play, secret=entry.data["secret"], by_referee=entry.author.is_referee, by=entry.author
    )
    outcome.data[OVERRULES] = first_throw.uuid
    taken = _entries_to_take_back(member.campaign, entry, outcome, first_throw)
    if shown is not None and any(each.uuid not in shown for each in taken if each != entry):
        thrown = [face for face in play.faces if not any(face is kept for kept in faces)]
        raise OverruleTakesMore(taken, outcome, thrown)
    yield from undo_entries(member, taken)
    member.campaign.refresh_from_db()
    yield outcome


def _entries_to_take_back(campaign: Campaign, entry: Entry, outcome: Outcome, first_throw: Entry) -> list[Entry]:
    """Return the entry, and all that depends on it or would depend on the new outcome.

    The new outcome is logged last and can be undone alone, so what stands must stand both with it and without it.
    """
    taken = [entry]
    while True:
        taken = with_dependents(campaign, taken)
        if not (more := dependents(campaign, taken, outcome.changes, since=first_throw)):
            return taken
        taken = sorted([*taken, *more], key=lambda each: each.pk)


def _corrected_throw(entry: Entry, correction: NewVerdict | NewFace) -> tuple[list[Face], dict[int, Verdict]]:
    """Return the faces to keep, and the verdicts to impose. After a new face, the dice decide them all."""
    faces, rulings = faces_of(entry), rulings_of(entry)
    if isinstance(correction, NewFace):
        if not 0 <= correction.die < len(faces):
            raise NotFound
        old = faces[correction.die]
        faces[correction.die] = Face(old.die, old.die.read(correction.value), typed=True)
        if faces[correction.die].value == old.value:
            raise Refusal("That is what the die showed. Type another number.")
        return faces, {}
    if not (0 <= correction.ruling < len(rulings) and 0 <= correction.choice < len(rulings[correction.ruling].among)):
        raise NotFound
    verdict = rulings[correction.ruling].among[correction.choice]
    if verdict == rulings[correction.ruling].verdict:
        raise Refusal("That is what happened. Choose another outcome.")
    return faces, {index: ruling.verdict for index, ruling in enumerate(rulings)} | {correction.ruling: verdict}


def _tell_of_new_face(play: AnyPlay, old: Face, new: Face) -> None:
    """Add a line that says which die was changed, for those who see the die."""
    throws = (each for each in play.details if isinstance(each, Throw))
    throw = next((each for each in throws if any(face is new for face in each.faces)), None)
    line = Line(
        "The referee changes a D{sides} from {old} to {new}",
        values={"sides": str(new.die.sides), "old": str(old.value), "new": str(new.value)},
        secret=throw is None or throw.secret or new.die.secret,
        minor=True,
        causes=(*throw.causes, *named_in(throw)) if throw else (),
    )
    play.details.append(line)
