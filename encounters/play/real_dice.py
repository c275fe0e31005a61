"""Throws made with real dice, whose faces are typed a few at a time.

Meanwhile the throw is an `UnfinishedThrow` row, and no lock is held. Each answer resolves it again from the start.
"""

import hashlib
from collections.abc import Collection, Iterator
from typing import Literal
from uuid import UUID

import msgspec
from django.utils.crypto import salted_hmac
from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.reading import reader_of
from campaigns.log.recording import Outcome
from campaigns.log.story import story_from
from campaigns.log.undoing import BATCH_TITLE
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from encounters.models import UnfinishedThrow
from encounters.play.orders import Order, Stale
from encounters.play.outcomes import outcome_of
from encounters.state.following import Follower
from encounters.state.table import Table
from rules.adventure.happening import action_named
from rules.dice.sources import Dice, Die, Face, KeptDice, NeedsDie, RandomDice, TypedDice
from rules.engine.actions import Action, FigureAction
from rules.engine.briefs import NEW_MIND, NO_BRIEF
from rules.engine.explain import Line
from rules.engine.play import AnyPlay, Play
from rules.engine.resolve import dice_wanted, odds, resolve
from rules.engine.secrecy import sees
from rules.refusal import Refusal

CANCEL_ENTRY = EntryKind("cancel", LogFilter.UNDOING)
NOT_ALLOWED = "The referee has not allowed players to type their dice."

# Typed faces; the server's throw of this die, or of all that are left; or the referee's word on the whole throw.
Answer = int | list[int] | Literal["one", "rest", "reapply", "cancel"]


def begin(member: Member, table: Table, order: Order, server_dice: Dice) -> Iterator[Outcome]:
    """Start a throw with real dice. It has an outcome at once only if it needs no die from anyone."""
    if not member.may_type_dice:
        raise Refusal(NOT_ALLOWED)
    command = order.command
    throw = UnfinishedThrow(
        encounter=table.encounter,
        author=member,
        action=command.key,
        command=as_json(command),
        secret=order.secret or command.secret,
        lot=order.batch,
        title=order.title,
        typed_by=list(order.typed_by),
    )
    yield from _wait_or_finish(table, throw, command, server_dice)


def wants_dice(author: Member, table: Table, command: Action) -> bool:
    """Return whether anyone would be asked for a die. Raise the refusal that the command would meet."""
    try:
        _resolve_typed(author, table, command, [], RandomDice(0))
    except NeedsDie:
        return True
    return False


def _resolve_typed(
    author: Member, table: Table, command: Action, faces: list[Face], server_dice: Dice, typed_by: Collection[str] = ()
) -> AnyPlay:
    """Resolve with these faces, or raise `NeedsDie`.

    To wait for a die that the author cannot know of would tell them of it. So the server throws it, and adds its face.
    With `typed_by`, it also throws every die that is secret or is none of theirs. With no referee, it throws all
    that would be the referee's, and by post all that the author does not have in hand.
    """
    while True:
        try:
            return resolve(command, table.scene_for(type(command)), KeptDice(faces, TypedDice()))
        except NeedsDie as need:
            is_for_server = bool(typed_by) and (need.die.secret or need.die.by not in typed_by)
            if table.encounter.unrefereed and (command.secret or not _is_a_players(table, need.die)):
                is_for_server = True
            if table.encounter.pace.by_post and not _is_own(author, table, need.die, is_secret=command.secret):
                is_for_server = True
            if not (is_for_server or _is_unknown_to(author, table, command, faces, need.die)):
                raise
            faces.append(server_dice.face(need.die))


def _is_unknown_to(author: Member, table: Table, command: Action, faces: list[Face], die: Die) -> bool:
    """Return whether it is a hidden figure's die, or a secret one that only follows the action, as at a move's end."""
    if author.is_referee:
        return False
    if die.by and not sees(reader_of(author), table.shown_cast, die.by):
        return True
    if not die.secret:
        return False
    play = Play(table.scene_for(type(command)), KeptDice(faces, TypedDice()))
    try:
        command.prepare(play)
        command.resolve(play)
    except NeedsDie:
        return False
    return True


def _wait_or_finish(table: Table, throw: UnfinishedThrow, command: Action, server_dice: Dice) -> Iterator[Outcome]:
    """Have the throw wait for its next die, as the table now stands, unless it needs none."""
    scene, faces = table.scene_for(type(command)), fallen_faces(throw)
    try:
        play = _resolve_typed(throw.author, table, command, faces, server_dice, throw.typed_by)
    except NeedsDie as need:
        throw.faces = as_json(faces)
        figures = [each for each in scene.figures if sees(reader_of(throw.author), table.shown_cast, each)]
        if command.throws:
            encoded = msgspec.json.encode([command, sorted(odds(command, scene).gives_away)]).decode()
            figures = [each for each in figures if each in encoded]  # those that the throw names or reads
        throw.figures, throw.die = figures, as_json(need.die)
        throw.inputs = _inputs_digest(table, type(command), figures)
        _save(table, throw)
    else:
        yield from _finish(table, throw, command, play)


def take_answer(
    member: Member, table: Table, key: UUID, throw_id: UUID, step: str, answer: Answer, server_dice: Dice
) -> Iterator[Outcome]:
    """Apply one answer to a waiting throw, and finish it if that was all it needed. `step` is from `step_of`."""
    throw = next((each for each in table.unfinished_throws if each.pk == throw_id), None)
    if _is_retry(table, throw, key):
        return
    if throw is None or step != step_of(throw):
        raise Stale("That die has already been given.")
    if not _can_answer(member, table, throw, answer):
        raise NotFound
    command, faces = command_of(table, throw), fallen_faces(throw)
    if answer == "cancel":
        yield _cancellation(table, throw, command, "The referee cancels {whose} throw: {action}")
        _delete(table, throw)
        return
    if answer == "reapply":
        throw.inputs = _inputs_digest(table, type(command), throw.figures)
    elif is_outdated(table, throw):
        raise Stale("Things have changed since this throw began. The referee must reapply or cancel it.")
    elif answer == "one":
        faces.append(server_dice.face(next_die(throw)))
    elif answer != "rest":
        faces += _typed_faces(member, table, throw, [answer] if isinstance(answer, int) else answer)
    throw.answered.append(key.hex)
    try:
        if answer == "rest":
            play = resolve(command, table.scene_for(type(command)), KeptDice(faces, server_dice))
        else:
            play = _resolve_typed(throw.author, table, command, faces, server_dice, throw.typed_by)
    except NeedsDie as need:
        throw.faces, throw.die = as_json(faces), as_json(need.die)
        _save(table, throw)
    else:
        yield from _finish_in_batch(table, throw, command, play, server_dice)


def _typed_faces(member: Member, table: Table, throw: UnfinishedThrow, values: list[int]) -> list[Face]:
    wanted = dice_wanted_from(member, table, throw)
    if len(values) > len(wanted):
        raise Refusal(f"That is {len(values)} dice, and this throw wants only {len(wanted)} from you now.")
    return [TypedDice(value).face(die) for value, die in zip(values, wanted, strict=False)]


def _finish_in_batch(
    table: Table, throw: UnfinishedThrow, command: Action, play: AnyPlay, server_dice: Dice
) -> Iterator[Outcome]:
    """Finish the throw, then bring up to date any others of its batch that its outcome has outdated."""
    others = [other for other in table.unfinished_throws if other is not throw and throw.lot and other.lot == throw.lot]
    were_current = [other for other in others if not is_outdated(table, other)]
    follower = Follower(table)
    yield from follower.follow_each(_finish(table, throw, command, play))
    for other in were_current:
        if is_outdated(table, other):
            yield from follower.follow_each(_resolve_anew(table, other, server_dice))


def _finish(table: Table, throw: UnfinishedThrow, command: Action, play: AnyPlay) -> Iterator[Outcome]:
    """Yield the throw's outcome, and delete its row."""
    outcome = outcome_of(
        table, command, play, secret=throw.secret, batch=throw.lot, by_referee=throw.author.is_referee, by=throw.author
    )
    if throw.title:
        outcome.data[BATCH_TITLE] = throw.title
    if throw.answered:
        outcome.data["answered"] = throw.answered
    yield outcome
    if throw in table.unfinished_throws:
        _delete(table, throw)


def _save(table: Table, throw: UnfinishedThrow) -> None:
    throw.save()
    if throw not in table.unfinished_throws:
        table.unfinished_throws = [*table.unfinished_throws, throw]


def _delete(table: Table, throw: UnfinishedThrow) -> None:
    UnfinishedThrow.objects.filter(pk=throw.pk).delete()
    table.unfinished_throws = [each for each in table.unfinished_throws if each != throw]


def _resolve_anew(table: Table, throw: UnfinishedThrow, server_dice: Dice) -> list[Outcome]:
    """Resolve a waiting throw anew, so that the rest of a volley meets what the last shot did. Cancel it if refused."""
    command = command_of(table, throw)
    try:
        return list(_wait_or_finish(table, throw, command, server_dice))
    except Refusal:
        _delete(table, throw)
        return [_cancellation(table, throw, command, "There is no more call for {whose} throw: {action}")]


def _is_retry(table: Table, throw: UnfinishedThrow | None, key: UUID) -> bool:
    """Return whether this request has been taken before. Someone else may since have ended the throw."""
    if throw:
        return key.hex in throw.answered
    lately = Entry.objects.filter(place=table.encounter.pk, move__gte=table.encounter.move - 1)
    return lately.filter(data__answered__contains=[key.hex]).exists()


def dice_wanted_from(member: Member, table: Table, throw: UnfinishedThrow) -> list[Die]:
    """Return the next die, and the member's others that can be thrown with it."""
    command, first = command_of(table, throw), next_die(throw)
    try:
        wanted = dice_wanted(command, table.scene_for(type(command)), fallen_faces(throw))
    except Refusal:
        return [first]
    return (
        [die for die in wanted if _is_own(member, table, die, is_secret=throw.secret)]
        if wanted[:1] == [first]
        else [first]
    )


def fallen_faces(throw: UnfinishedThrow) -> list[Face]:
    """Return the faces that have fallen so far."""
    return msgspec.convert(throw.faces, list[Face])


def owns_die(member: Member, table: Table, throw: UnfinishedThrow) -> bool:
    """Return whether the throw's next die is the member's to give."""
    return _is_own(member, table, next_die(throw), is_secret=throw.secret)


def _is_own(member: Member, table: Table, die: Die, *, is_secret: bool) -> bool:
    """Return whether the die is the member's to give. A side's die belongs to any of its players."""
    if member.is_referee:
        return True
    own = table.controlled_by(member)
    owners = own | {table.scene[each].side for each in own}
    return die.by in owners and not die.secret and not is_secret


def _can_answer(member: Member, table: Table, throw: UnfinishedThrow, answer: Answer) -> bool:
    match answer:
        case "reapply" | "cancel":
            return member.is_referee
        case "rest":
            return member.is_referee or throw.author_id == member.pk
    return owns_die(member, table, throw) and (answer == "one" or member.may_type_dice)


def is_waiting(member: Member, table: Table, command: Action, batch: str = "") -> bool:
    """Return whether the command must wait for an unfinished throw. Those of its own batch do not hold it up."""
    others = (throw for throw in table.unfinished_throws if not batch or throw.lot != batch)
    return any(_would_bypass(member, table, throw, command) for throw in others)


def _would_bypass(member: Member, table: Table, throw: UnfinishedThrow, command: Action) -> bool:
    """Return whether the command would get round a throw whose dice have begun to fall.

    A player may not touch any figure in the throw. The referee is only kept from making it twice.
    """
    theirs, encoded = command_of(table, throw), msgspec.json.encode(command).decode()
    if not member.is_referee:
        touches_it = theirs == command or any(figure_id in encoded for figure_id in throw.figures)
        return touches_it and _is_known_to_players(table, throw)
    if isinstance(theirs, FigureAction) and isinstance(command, FigureAction):
        same_fight = theirs.key == command.key and command.actor in throw.figures and theirs.actor in encoded
        return not command.edits and (theirs.actor == command.actor or same_fight)
    return theirs == command


def _is_known_to_players(table: Table, throw: UnfinishedThrow) -> bool:
    """Return whether players know of the throw. Any other must not hold a player up, or they would learn of it."""
    if throw.secret:
        return False
    dice = [next_die(throw), *(face.die for face in fallen_faces(throw))]
    return not throw.author.is_referee or any(_is_a_players(table, die) for die in dice)


def _is_a_players(table: Table, die: Die) -> bool:
    """Return whether a die is thrown openly by a player's figure, or for the side of one."""
    played = (each for each in table.scene.figures.values() if each.played)
    return not die.secret and any(die.by in (each.id, each.side) for each in played)


def check_not_waiting(member: Member, table: Table, command: Action, batch: str = "") -> None:
    """Refuse a command that must wait for an unfinished throw."""
    if is_waiting(member, table, command, batch):
        raise Stale("An earlier throw is still waiting for its dice. Finish that first.")


def is_outdated(table: Table, throw: UnfinishedThrow) -> bool:
    """Return whether anything that the throw depends on has changed since it began."""
    return throw.inputs != _inputs_digest(table, type(command_of(table, throw)), throw.figures)


def step_of(throw: UnfinishedThrow) -> str:
    """Return a token for the die that is asked for, which does not tell a player how many have fallen unseen."""
    return salted_hmac("morval.throw", f"{throw.pk} {len(throw.faces)}").hexdigest()[:12]


def command_of(table: Table, throw: UnfinishedThrow) -> Action:
    action = action_named(table.ruleset, throw.action)
    assert action
    return msgspec.convert(throw.command, action)


def next_die(throw: UnfinishedThrow) -> Die:
    return msgspec.convert(throw.die, Die)


def _inputs_digest(table: Table, action: type[Action], figure_ids: list[str]) -> str:
    """Digest all that a throw among these figures depends on."""
    scene = table.scene_for(action)
    # What figures were told and have noticed is secret, so no throw may be seen to lapse because of it.
    present = (scene.figures.get(each) for each in figure_ids)
    figures = [each and replace(each, brief=NO_BRIEF, mind=NEW_MIND) for each in present]
    state = [scene.move, scene.hour, scene.ground, table.campaign.house_rules, figures]
    return hashlib.sha256(msgspec.json.encode(state, order="sorted")).hexdigest()


def _cancellation(table: Table, throw: UnfinishedThrow, command: Action, text: str) -> Outcome:
    who = {"who": command.actor} if isinstance(command, FigureAction) else {}
    text = text.replace("{whose}", "{who}'s" if who else "a")
    line = Line(text, who, {"action": command.label}, secret=throw.secret or not who)
    data = {"answered": throw.answered} if throw.answered else {}
    return Outcome(CANCEL_ENTRY, story_from([line], table.cast()), place=table.encounter.pk, data=data)
