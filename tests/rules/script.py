"""Short ways to script any rule set's dice, and to read what came of them."""

from pathlib import Path
from types import SimpleNamespace

from msgspec.structs import replace

from rules.dice.sources import TypedDice
from rules.engine.explain import Line, Throw
from rules.engine.resolve import odds, resolve
from rules.engine.secrecy import Reader, Seat, as_recorded, cast_of, may_see, sentence

EXAMPLES = Path(__file__).parent.parent / "examples"


def changed(who, *, card=None, status=None, stance=None, **fields):
    return replace(
        who,
        card=replace(who.card, **card or {}),
        status=replace(who.status, **status or {}),
        stance=replace(who.stance, **stance or {}),
        **fields,
    )


def choosing(**options):
    return {"chosen": options}


def throw(scene, command, *faces):
    """Resolve with exactly these faces."""
    dice = TypedDice(*faces)
    play = resolve(command, scene, dice)
    assert dice.all_used
    return play


def chances(scene, command):
    return {(verdict.who, verdict.key): chance for verdict, chance in odds(command, scene).chances.items()}


def words(line, play):
    names = {**play.scene.sides, **play.scene.figures}
    return line.text.format(**line.values, **{slot: names[each].name for slot, each in line.who.items()})


def told(play):
    return [words(line, play) for line in (play.headline, *play.details) if isinstance(line, Line)]


def heard(play, actor):
    """The sentences that a player reads who has no figure at the table, and so sees all that are not hidden."""
    scene, reader = play.scene, Reader("")
    seats = [Seat(each.id, each.name, each.side, (), True, True) for each in scene.figures.values()]
    sight = SimpleNamespace(
        of_figure=lambda figure_id: () if scene[figure_id].hidden else None,
        of_place=lambda point: () if scene.board and scene.board.is_unrevealed(point) else None,
    )
    cast = cast_of(seats, {each.side: each.side for each in seats}, sight, open_table=True)
    lines, cast = as_recorded([play.headline, *play.details], actor, cast, sight, "board")
    return [sentence(line, cast, reader) for line in lines if isinstance(line, Line) and may_see(line, cast, reader)]


def sums(play, label, by=None):
    """The first throw with this label, as its modifiers by label."""
    throws = (each for each in play.details if isinstance(each, Throw) and each.label == label)
    return {each.label: each.value for each in next(each for each in throws if by in (None, each.by)).modifiers}
