"""One figure who could do anything, and a command for every action that succeeds until something is changed."""

from msgspec.structs import replace

from rules.board.state import Board, Feature
from rules.dice.sources import RandomDice
from rules.engine.actions import FigureAction
from rules.engine.resolve import resolve
from rules.morval.board.going import Go
from rules.morval.chapters import dues
from rules.morval.clock.moves import EndMove
from rules.morval.ruleset import MORVAL
from rules.morval.state.effect import Area, Casting, Effect
from rules.morval.state.nerve import Morale
from rules.refusal import Refusal
from tests.rules.morval.cast import RULES, WILL, bandit, stage
from tests.rules.script import changed, throw

KIT = ("Torch", "Fire pot", "Fire arrow", "Bandage", "Poison", "Antidote", "Bolt saw", "Axe", "Dagger")
HERO = changed(
    WILL,
    id="hero",
    name="Hero",
    played=True,
    kit=WILL.kit | dict.fromkeys(KIT, 1),
    card={
        "magic_level": 9,
        "mpu_per_move": 9,
        "mpu_max": 40,
        "spells": tuple(RULES.spells),
        "skills": ("Tracker +3, 5+",),
        "weaknesses": ("Cruelty D10 -4 moves",),
    },
    status={"fatigue": 1},
)
FIGURE_ACTIONS = {key: each for key, each in MORVAL.play.actions.items() if issubclass(each, FigureAction)}


def at(who, x, y=10, **more):
    return changed(who, at=(x, y), **more)


def wall(x, kind="inner_wall", **values):
    return Feature(kind, kind, "line", ((x, 0), (x, 20)), values={"strength": 6, **values})


def on_board(*things, **fields):
    board = Board(True, 60, 20, tuple(each for each in things if isinstance(each, Feature)))
    return stage(*(each for each in things if not isinstance(each, Feature)), board=board, **fields)


def with_effects(who, *effects):
    return changed(who, status={"effects": (*who.status.effects, *effects)})


def with_areas(scene, *areas):
    return replace(scene, ground=replace(scene.ground, areas=areas))


def cloud(spell, x, across, serial=1, caster="bandit", **fields):
    casting = Casting(spell, caster, 3, 1, serial=serial)
    return Area(f"spell-{serial}", spell, "moves", 4, casting, at=(x, 10), across=across, **fields)


def refusal(scene, command):
    """Why the command is refused, or "" if it is carried out."""
    try:
        resolve(command, scene, RandomDice(1))
    except Refusal as refused:
        return refused.message
    return ""


def go(scene, x, y=10, gait="walk", who="hero"):
    return throw(scene, Go(actor=who, to=(x, y), gait=gait)).scene


def end_move(scene, *faces):
    return throw(scene, EndMove(), *faces).scene


def due(scene, kind):
    return [each for each in dues(scene) if each.key.startswith(f"{kind}:")]


def in_state(who, key):
    """The figure in one condition, brought about in the way that the rules bring it about."""
    match key:
        case "wounded" | "crippled" | "dead":
            return changed(who, status={"harm": key, "wounds": 1})
        case "bandaged":
            return changed(who, status={"harm": "wounded", "wounds": 1, "bandaged": True})
        case "tired" | "collapsed":
            return changed(who, status={"fatigue": getattr(who.card, key)})
        case "demoralised" | "terrified" | "paralysed" | "prostrate" | "fainted" | "stampeding":
            return changed(who, stance={"fear": key})
        case "standing" | "retreating" | "routed" | "fled" | "surrendered":
            return changed(who, stance={"morale": Morale(key, moves=2)})
        case "carried_off":
            mount = replace(who.stance.mount, fear="stampeding")
            return changed(who, status={"mounted": True}, stance={"mount": mount})
    return with_effects(who, Effect(key))


def fighting(one, other):
    return changed(one, stance={"foes": (other.id,)}), changed(other, stance={"foes": (one.id,)})


FOE = changed(bandit(), status={"harm": "wounded", "wounds": 1})
