"""The chapters of the rules, in the order in which their actions are listed and their upkeep is done."""

from rules.engine.actions import Due
from rules.morval.board.dues import BOARD
from rules.morval.dealings.chapter import DEALINGS
from rules.morval.hazards.chapter import HAZARDS
from rules.morval.magic.chapter import MAGIC
from rules.morval.melee.chapter import MELEE
from rules.morval.missiles.chapter import MISSILES
from rules.morval.movement.chapter import MOVEMENT
from rules.morval.nerve.chapter import NERVE
from rules.morval.terms import Scene
from rules.morval.unnoticed import UNNOTICED

CHAPTERS = (MELEE, MISSILES, MAGIC, NERVE, MOVEMENT, HAZARDS, DEALINGS, BOARD, UNNOTICED)


def dues(scene: Scene) -> list[Due]:
    """Return everything that the rules now call for, in the order of a move."""
    found = [due for chapter in CHAPTERS for find in (*chapter.dues, *chapter.prompts) for due in find(scene)]
    return sorted(found, key=lambda due: due.order)


def routine_dues(scene: Scene) -> list[Due]:
    """Return those of `dues` that are routine, without looking for the rest."""
    found = [due for chapter in CHAPTERS for find in chapter.dues for due in find(scene) if due.routine]
    return sorted(found, key=lambda due: due.order)
