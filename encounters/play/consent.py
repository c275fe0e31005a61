"""By post, nobody else throws for a player's figure until that player is done or their time is up.

`check_consent` is called for every outcome of a play, so no service can skip it. `check_before_throwing` asks the same
of trial dice, so that whether an order waits does not depend on how its real ones fall.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from uuid import UUID

import msgspec

from campaigns.models import Member
from encounters.models import State
from encounters.state.players import done_at, known_to, players_at, still_to_play
from encounters.state.scripts import encounters_by_post
from encounters.state.table import Table
from rules.adventure.happening import Happen
from rules.dice.sources import RandomDice
from rules.engine.actions import Action, EndsMove
from rules.engine.explain import listed
from rules.engine.play import AnyPlay
from rules.engine.resolve import resolve
from rules.interface.passing import PassesTime
from rules.refusal import Refusal

RELIED_ON = "relied_on"  # in an entry's data: the players on whose Done it was thrown
TRIALS = 8


class Held(Refusal):
    """A throw must wait for some players at a table. Its message names only those whom `by` may know of."""

    def __init__(self, table: Table, players: Sequence[Member], by: Member | None, *, elsewhere: bool = False) -> None:
        self.players, self.elsewhere = players, elsewhere
        self.whom = names_for(by, table, players) if by else "the players"
        if elsewhere:
            super().__init__(
                f"That would throw for {self.whom} in {table.encounter}, which is played by post, so nothing was done. "
                "Order it at that table, where it will wait for their Done."
            )
        else:
            super().__init__(f"That waits for {self.whom} to be done, so nothing was thrown.")


def names_for(viewer: Member, table: Table, players: Sequence[Member]) -> str:
    """Return the names of some players, as far as the viewer may be told them."""
    return listed([str(each) for each in known_to(viewer, table, players)] or ["the others"])


def others_to_play(table: Table, by: Member | None) -> list[Member]:
    """Return the players, other than `by`, for whom nothing may be thrown yet. Played live, there are none."""
    if not table.encounter.pace.by_post:
        return []
    return [each for each in still_to_play(table) if each != by]


def check_before_throwing(table: Table, command: Action, by: Member, *, within_turn: bool = False) -> None:
    """Raise `Held` if a command might throw for a player who is not done, or would end their turn.

    With `within_turn`, moves may end under them, as they do on a walk out of danger.
    """
    waiting = others_to_play(table, _thrower(command, by))
    if not waiting:
        return
    if isinstance(command, PassesTime):
        raise Held(table, waiting, by)
    scene = table.scene_for(type(command))
    for seed in range(TRIALS):
        trial = resolve(command, scene, RandomDice(seed))
        if trial.scene.move != scene.move and not within_turn:
            raise Held(table, waiting, by)
        if not trial.faces:
            return
        check_consent(table, command, trial, by)


def check_consent(table: Table, command: Action, play: AnyPlay, by: Member | None) -> list[UUID]:
    """Raise `Held` if a play threw for a player who is not done. Return the ids of those whose Done it relied on."""
    relied_on: list[UUID] = []
    if not play.faces:
        return relied_on
    thrower = _thrower(command, by)
    for each in _tables_by_post(table):
        concerned = [player for player in _players_of(each, _thrown_for(command, play)) if player != thrower]
        if waiting := [player for player in still_to_play(each) if player in concerned]:
            raise Held(each, waiting, by, elsewhere=each is not table)
        relied_on += [player.pk for player in concerned if player.pk in done_at(each).players]
    return relied_on


def _thrower(command: Action, by: Member | None) -> Member | None:
    """Return whose own throw a command is. A trigger is nobody's, whoever set it off."""
    return None if isinstance(command, Happen) and command.firing else by


def _tables_by_post(table: Table) -> Iterator[Table]:
    """Yield a table if it is played by post, and any others that are, if its scene has taken in their figures."""
    if table.encounter.pace.by_post:
        yield table
    if table.bystanders and (ids := set(encounters_by_post(table.campaign)) - {table.encounter.pk}):
        for other in table.campaign.encounters.filter(pk__in=ids, state__in=(State.RUNNING, State.PAUSED)):
            if other.pace.by_post:
                yield table.cache(("by post", other.pk), partial(Table, other))


def _thrown_for(command: Action, play: AnyPlay) -> set[str]:
    """Return the figures and sides that threw a play's dice, that it was aimed at, or whose status it changed."""
    throwers = {face.die.by for face in play.faces if face.die.by}
    affected = {each for each in play.touched if play[each].status != play.start[each].status}
    # A plan only names its target, passing time names everyone, and the end of a move names those whom it spares.
    if command.routine or command.everyone or isinstance(command, EndsMove):
        return throwers | affected
    encoded = msgspec.json.encode(command).decode()
    return throwers | affected | {each for each in play.start.figures if each in encoded}


def _players_of(table: Table, ids: Collection[str]) -> list[Member]:
    """Return the players of some figures, or of any figure on some sides."""
    return [
        player
        for player, figures in players_at(table).items()
        if any(each.id in ids or each.side in ids for each in figures)
    ]
