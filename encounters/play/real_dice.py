"""Throws made with real dice, typed one die at a time. Between dice the throw is a row, and no lock is held."""

import hashlib
from collections.abc import Iterator
from typing import Literal
from uuid import UUID

import msgspec
from django.http import Http404
from django.utils.crypto import salted_hmac

from campaigns.log.changes import plain
from campaigns.log.recording import Outcome
from campaigns.log.story import telling
from campaigns.models import Member
from encounters.models import UnfinishedThrow
from encounters.play.orders import Order, Stale
from encounters.play.outcomes import outcome_of
from encounters.table import Table
from rules.actions import Action, FigureAction
from rules.dice.sources import Dice, Die, Face, KeptDice, NeedsDie, TypedDice
from rules.explain import Line
from rules.refusal import Refusal
from rules.resolve import odds, resolve

# A typed face; the server's throw of this die, or of all that are left; or the referee's word on the whole throw.
Answer = int | Literal["one", "rest", "reapply", "cancel"]


def begin(member: Member, table: Table, order: Order) -> Iterator[Outcome]:
    if not member.may_type_dice:
        raise Refusal("The referee has not allowed players to type their dice.")
    command = order.command
    scene = table.scene_for(type(command))
    try:
        yield outcome_of(table, command, resolve(command, scene, TypedDice()), secret=order.secret)
    except NeedsDie as need:
        figures = list(scene.figures)
        if command.throws:
            named = msgspec.json.encode([command, sorted(odds(command, scene).gives_away)]).decode()
            figures = [each for each in figures if each in named]
        UnfinishedThrow.objects.create(
            encounter=table.encounter,
            author=member,
            action=command.key,
            command=plain(command),
            secret=order.secret or command.secret,
            figures=figures,
            inputs=_inputs(table, type(command), figures),
            die=plain(need.die),
        )


def go_on(member: Member, table: Table, throw_id: UUID, step: str, answer: Answer, server: Dice) -> Iterator[Outcome]:
    throw = next((each for each in table.unfinished_throws if each.pk == throw_id), None)
    if throw is None or step != step_of(throw):
        raise Stale("That die has already been given.")
    if not _may_answer(member, table, throw, answer):
        raise Http404
    command, faces = command_of(table, throw), msgspec.convert(throw.faces, list[Face])
    if answer == "cancel":
        yield _cancelled(table, throw, command)
        throw.delete()
        return
    if answer == "reapply":
        throw.inputs = _inputs(table, type(command), throw.figures)
    elif is_outdated(table, throw):
        raise Stale("Things have changed since this throw began. The referee must reapply or cancel it.")
    elif answer != "rest":
        faces.append((TypedDice(answer) if isinstance(answer, int) else server).face(next_die(throw)))
    dice = KeptDice(faces, server if answer == "rest" else TypedDice())
    try:
        play = resolve(command, table.scene_for(type(command)), dice)
    except NeedsDie as need:
        throw.faces, throw.die = plain(faces), plain(need.die)
        throw.save()
    else:
        yield outcome_of(table, command, play, secret=throw.secret)
        throw.delete()


def owns_die(member: Member, table: Table, throw: UnfinishedThrow) -> bool:
    """A side's die belongs to any of its players."""
    if member.is_referee:
        return True
    die, own = next_die(throw), table.controlled_by(member)
    owners = own | {table.scene[each].side for each in own}
    return die.by in owners and not die.secret and not throw.secret


def _may_answer(member: Member, table: Table, throw: UnfinishedThrow, answer: Answer) -> bool:
    match answer:
        case "reapply" | "cancel":
            return member.is_referee
        case "rest":
            return member.is_referee or throw.author_id == member.pk
    return owns_die(member, table, throw) and (answer == "one" or member.may_type_dice)


def is_waiting(member: Member, table: Table, command: Action) -> bool:
    """Whether this would get round a throw whose dice have begun to fall."""
    return any(_gets_round(member, table, throw, command) for throw in table.unfinished_throws)


def _gets_round(member: Member, table: Table, throw: UnfinishedThrow, command: Action) -> bool:
    """A player may not touch any figure in the throw. The referee is only kept from making it twice."""
    theirs, named = command_of(table, throw), msgspec.json.encode(command).decode()
    if not member.is_referee:
        return _known_to_players(table, throw) and (theirs == command or any(each in named for each in throw.figures))
    if isinstance(theirs, FigureAction) and isinstance(command, FigureAction):
        same_fight = theirs.key == command.key and command.actor in throw.figures and theirs.actor in named
        return not command.edits and (theirs.actor == command.actor or same_fight)
    return theirs == command


def _known_to_players(table: Table, throw: UnfinishedThrow) -> bool:
    """Any other throw must not hold a player up, or they would learn of it."""
    if throw.secret:
        return False
    played = [each for each in table.scene.figures.values() if each.played]
    theirs = {each.id for each in played} | {each.side for each in played}
    dice = [next_die(throw), *(face.die for face in msgspec.convert(throw.faces, list[Face]))]
    return not throw.author.is_referee or any(die.by in theirs and not die.secret for die in dice)


def check_not_waiting(member: Member, table: Table, command: Action) -> None:
    if is_waiting(member, table, command):
        raise Stale("An earlier throw is still waiting for its dice. Finish that first.")


def is_outdated(table: Table, throw: UnfinishedThrow) -> bool:
    return throw.inputs != _inputs(table, table.ruleset.actions[throw.action], throw.figures)


def step_of(throw: UnfinishedThrow) -> str:
    """Names the die that is asked for, without telling a player how many have fallen unseen."""
    return salted_hmac("morval.throw", f"{throw.pk} {len(throw.faces)}").hexdigest()[:12]


def command_of(table: Table, throw: UnfinishedThrow) -> Action:
    return msgspec.convert(throw.command, table.ruleset.actions[throw.action])


def next_die(throw: UnfinishedThrow) -> Die:
    return msgspec.convert(throw.die, Die)


def _inputs(table: Table, action: type[Action], figure_ids: list[str]) -> str:
    scene = table.scene_for(action)
    figures = [scene.figures.get(each) for each in figure_ids]
    state = [scene.move, scene.hour, scene.ground, table.campaign.house_rules, figures]
    return hashlib.sha256(msgspec.json.encode(state, order="sorted")).hexdigest()


def _cancelled(table: Table, throw: UnfinishedThrow, command: Action) -> Outcome:
    who = {"who": command.actor} if isinstance(command, FigureAction) else {}
    text = "The referee cancels {who}'s throw: {action}" if who else "The referee cancels a throw: {action}"
    line = Line(text, who, {"action": command.label}, secret=throw.secret or not who)
    return Outcome("cancel", telling([line], table.cast()), place=table.encounter.pk)
