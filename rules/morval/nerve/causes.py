"""Why a side must test its morale, who tests, and at what modifiers."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.engine.explain import Modifier
from rules.morval.figure.condition import conditions_in_force, is_helpless, is_immune, is_lost, penalties
from rules.morval.nerve.results import BROKEN
from rules.morval.rulebook import Rulebook
from rules.morval.state.status import Stance
from rules.morval.terms import Figure, Scene, Side

LOSS_BANDS = ("quarter", "half", "three_quarters")
CAME_LOST = "came_lost"  # the mark of one who was already a loss when it joined the encounter


def stance_on_arrival(figure: Figure, rules: Rulebook) -> Stance:
    """Mark a casualty of some earlier fight, who is no part of the starting strength and shakes nobody in this one."""
    stance = figure.stance
    if is_lost(figure, rules) and CAME_LOST not in stance.marks:
        return replace(stance, marks=(*stance.marks, CAME_LOST))
    return stance


def _is_old_loss(figure: Figure, rules: Rulebook) -> bool:
    return CAME_LOST in figure.stance.marks and is_lost(figure, rules)


def strength(scene: Scene, side: Side) -> list[Figure]:
    """Return the members who count towards a side's strength: all but its steeds, hidden or not."""
    return [each for each in scene.figures.values() if each.side == side.id and each.card.nature != "steed"]


def testers(scene: Scene, side: Side) -> list[Figure]:
    """Return the members who take the side's test of morale."""
    exempt = scene.rules.option("player_morale") == "no"
    return [
        figure
        for figure in strength(scene, side)
        if not (is_helpless(figure, scene.rules) or figure.stance.morale.state == "fled" or (exempt and figure.played))
        and not is_immune(figure, scene.rules, "morale")
    ]


def loss_band(scene: Scene, side: Side) -> str:
    """Return the highest band of losses that the side has reached, if any."""
    members = [each for each in strength(scene, side) if not _is_old_loss(each, scene.rules)]
    if not (losses := sum([is_lost(figure, scene.rules) for figure in members])):
        return ""
    reached = [band for band in LOSS_BANDS if losses * 100 >= per_cent(scene.rules, band) * len(members)]
    return reached[-1] if reached else ""


def per_cent(rules: Rulebook, band: str) -> int:
    """Return the share of a side that must be lost to reach this band."""
    return rules.number("morale_causes", band) if band else 0


def has_lost_leader(scene: Scene, side: Side) -> bool:
    """Whether the side has lost its leader. Once lost, a leader stays so for this encounter."""
    leader = scene.figures.get(side.leader or "")
    if leader is None or _is_old_loss(leader, scene.rules):
        return side.state.leader_tested
    return side.state.leader_tested or is_lost(leader, scene.rules)


def untested_losses(scene: Scene, side: Side) -> list[str]:
    """Return the side's own losses that still call for a test, as rows of the table of modifiers."""
    band = loss_band(scene, side)
    causes = [band] if per_cent(scene.rules, band) > side.state.losses_tested else []
    if has_lost_leader(scene, side) and not side.state.leader_tested:
        causes.append("leader")
    return causes


def untested_allies(scene: Scene, side: Side) -> list[Side]:
    """Return the allied sides, at whatever distance, whose rout or destruction still calls for a test."""
    allies = [scene.sides[ally_id] for ally_id in side.allies if ally_id in scene.sides and ally_id != side.id]
    return [ally for ally in allies if ally.id not in side.state.allies_tested and is_beaten(scene, ally.id)]


def is_beaten(scene: Scene, side_id: str) -> bool:
    """Whether all of a side's strength is lost or broken."""
    return side_id in scene.sides and _are_beaten(scene, strength(scene, scene.sides[side_id]))


def is_victorious(scene: Scene, side: Side) -> bool:
    """Whether the side has beaten an enemy.

    Only the enemies in sight count, so that the bonus says nothing of hidden ones.
    """
    return side.state.victorious or any(
        _are_beaten(scene, [figure for figure in strength(scene, other) if not figure.hidden])
        for other in scene.sides.values()
        if scene.are_foes(side.id, other.id)
    )


def _are_beaten(scene: Scene, figures: list[Figure]) -> bool:
    return bool(figures) and all(is_lost(each, scene.rules) or each.stance.morale.state in BROKEN for each in figures)


def side_modifiers(scene: Scene, side: Side) -> list[Modifier]:
    """Return the modifiers that the whole side shares: for its losses, its leader and a victory."""
    rows = []
    if band := loss_band(scene, side):
        rows.append(band)
    if has_lost_leader(scene, side):
        rows.append("leader")
    if is_victorious(scene, side):
        rows.append("victory")
    return morale_factors(scene.rules, rows)


def own_modifiers(figure: Figure, rules: Rulebook) -> list[Modifier]:
    """Return what one figure adds to its side's throw: its TR, its conditions and any earlier rout."""
    rows = [key for key in conditions_in_force(figure, rules) if key in ("tired", "demoralised", "terrified")]
    if figure.stance.morale.routed_before:
        rows.append("routed_before")
    return [Modifier("TR", figure.card.tr), *morale_factors(rules, rows), *penalties(figure, rules, "morale")]


def morale_factors(rules: Rulebook, rows: Iterable[str]) -> list[Modifier]:
    return [rules.modifier("morale_factors", row) for row in rows]
