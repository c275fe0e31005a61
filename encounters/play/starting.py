"""Opening an encounter to the players."""

from collections.abc import Collection

from msgspec.structs import replace

from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome
from encounters.models import Presence, State
from encounters.state.arrangement import Arrangement
from encounters.state.table import Table
from rules.board.vectors import vectors
from rules.dice.sources import TypedDice
from rules.engine.explain import Line
from rules.engine.play import AnyPlay, Play
from rules.engine.secrecy import Audience
from rules.interface.lights import TendLight, light_up
from rules.interface.sight import Vision
from rules.refusal import Refusal

START_ENTRY = EntryKind("start", LogFilter.STAGING)

NO_LIGHT = "The party is in the dark with no light. Add a torch or a lantern to a kit, and light it under More"


def has_party(table: Table) -> bool:
    """Return whether any of the players' company is in an encounter."""
    return any(row.character.is_public for row in table.figures.values())


def begin(arrangement: Arrangement, *, reached: bool = False) -> Outcome:
    """Return the outcome that brings every figure into an encounter that is in preparation.

    A board that is `reached` from another starts without the party, which arrives next, and without anyone who is busy
    elsewhere.
    """
    table, encounter = arrangement.table, arrangement.encounter
    if not arrangement.preparing:
        raise Refusal("This encounter has already started.")
    taking_part = table.figures
    busy = []
    if reached:
        others = {each: row for each, row in taking_part.items() if not row.character.is_public}
        busy = [row for row in others.values() if row.character.engaged_in]
        taking_part = {each: row for each, row in others.items() if row not in busy}
    else:
        _check_ready(table)
    for figure_id in table.rows.keys() - taking_part.keys():
        arrangement.draft.set(table.rows[figure_id], presence=Presence.ABSENT)
    table.read_again(table.rows)
    snapshot = {"figures": table.scene.figures, "sides": table.scene.sides}
    for row in taking_part.values():
        arrangement.engage(row)
    light_torches(arrangement, taking_part)
    arrangement.draft.set(encounter, state=State.RUNNING)
    arrangement.preparing = False
    arrangement.lines.append(Line("{name} begins", values={"name": encounter.name}, secret=reached, minor=reached))
    if _is_party_blind(table):
        arrangement.say(NO_LIGHT, secret=True)
    for row in busy:
        arrangement.say("{who} is in another encounter, and so is not here", row, secret=True)
    outcome = arrangement.outcome(START_ENTRY)
    return replace(outcome, data={"snapshot": snapshot, "hour": table.campaign.hour, "seen": _strangers_seen(table)})


def _strangers_seen(table: Table) -> dict[str, Audience]:
    """Return who can see each figure that is not of the company. A person's page takes this as a meeting."""
    sight = table.sight()
    seen = {each: sight.of_figure(each) for each, row in table.figures.items() if not row.character.is_public}
    return {each: audience for each, audience in seen.items() if audience != ()}


def _check_ready(table: Table) -> None:
    """Refuse a fight with only one side. A board of an adventure needs only the party."""
    adventure = table.encounter.adventure
    if adventure is None:
        if len({row.side_id for row in table.figures.values()}) < 2:
            raise Refusal("An encounter needs figures on at least two sides.")
    elif adventure.deleted:
        raise Refusal(f"{adventure} is deleted. Bring it back first.")
    elif adventure.location and not adventure.location.deleted and adventure.location_id != table.campaign.party_at_id:
        raise Refusal(
            f"{adventure} is at {adventure.location}. Travel there first, or put the party there from its page."
        )
    elif not has_party(table):
        raise Refusal("None of the party is on this board. It starts by itself when they take an exit to it.")


def _is_party_blind(table: Table) -> bool:
    """Return whether all of the party stand in the dark, with no light and no dark sight among them."""
    scene, rules = table.scene, table.ruleset.board
    party = [scene[each] for each, row in table.figures.items() if row.character.is_public]
    places = [each.at for each in party if each.at]
    if not (places and table.board.has_darkness) or any(rules.dark_sight(scene, each) for each in party):
        return False
    return not Vision(rules, scene).are_lit(vectors(places)).any()


def light_torches(arrangement: Arrangement, figure_ids: Collection[str]) -> None:
    """Light the torches of those who find themselves in the dark. Whoever the referee has hidden stays unlit."""
    table = arrangement.table
    action = table.ruleset.play.actions.get(TendLight.key)
    if not (table.scene.board and action and issubclass(action, TendLight)):
        return
    play: AnyPlay = Play(table.scene, TypedDice())
    light_up(play, table.ruleset.board, action, [each for each in figure_ids if not table.rows[each].hidden])
    for figure_id in play.touched:
        arrangement.draft.rewrite(table.rows[figure_id].character, "status", play[figure_id].status)
    table.read_again(play.touched)
