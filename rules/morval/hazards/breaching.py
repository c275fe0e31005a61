"""Breaking through and sawing through."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from rules.engine.explain import Modifier, Verdict, signed
from rules.engine.fields import Field, Option, Pick, Values
from rules.engine.needs import CONTACT, Aim, Needs
from rules.morval.action import FigureAction
from rules.morval.figure.aiming import off_board_field
from rules.morval.figure.arms import in_hand, known_weapons, weapon_for, weapons_to_hand
from rules.morval.figure.carrying import cached_by_equipment, carries
from rules.morval.figure.condition import penalties
from rules.morval.hazards.gear import item_name, require_item, waiver_field
from rules.morval.hazards.obstacles import (
    SENTENCES,
    alter_obstacle,
    find_obstacle,
    obstacle_field,
    obstacles_for,
    strike_obstacle,
)
from rules.morval.rulebook import Rulebook
from rules.morval.terms import Figure, Play, Scene, d6
from rules.refusal import Refusal

CUT = Verdict("cut", "the bolt is cut", success=True)
UNCUT = Verdict("uncut", "the bolt holds for now")


class Tool(NamedTuple):
    """Something that breaches, and whether the figure has it."""

    modifier: Modifier
    at_hand: bool


@cached_by_equipment
def _tools(figure: Figure, rules: Rulebook) -> dict[str, Tool]:
    """Return everything that breaches, by key: what the figure has first, and then by merit."""
    wielded = in_hand(figure, rules)
    to_hand = {wielded.key, *weapons_to_hand(figure, rules)}
    found = {}
    for key, weapon in (known_weapons(figure.card, rules) | {wielded.key: wielded.weapon}).items():
        printed = weapon_for(figure.card, key, rules).breach
        value = weapon.breach if printed is None else printed
        if value is not None:
            found[key] = Tool(Modifier(weapon.name.lower(), value), key in to_hand)
    for key in rules.tables["breaching_tools"].rows:
        found[f"tool:{key}"] = Tool(rules.modifier("breaching_tools", key), carries(figure, item_name(key)))
    return dict(sorted(found.items(), key=lambda item: (not item[1].at_hand, -item[1].modifier.value)))


def best_tool(figure: Figure, rules: Rulebook) -> tuple[str, int] | None:
    """Return the key of the best thing that the figure has to breach with, and what it adds."""
    key, tool = next(iter(_tools(figure, rules).items()))
    return (key, tool.modifier.value) if tool.at_hand else None


class WorkOnObstacle(FigureAction, frozen=True, kw_only=True):
    """The base of the actions that a figure does to a door or wall within its reach."""

    rule: ClassVar[str] = "breaching"
    group: ClassVar[str] = "Hazards"

    obstacle: str
    waive: bool = False

    def aims(self, scene: Scene) -> Iterator[Aim]:
        yield Aim("obstacle", CONTACT, feature=self.obstacle)


class Breach(WorkOnObstacle, frozen=True, kw_only=True):
    """Spend a move's blows on a door or wall."""

    key: ClassVar[str] = "breach"
    label: ClassVar[str] = "Breach a door or wall"
    loud: ClassVar[bool] = True
    requires: ClassVar[Needs] = Needs(("work",), action="tried to breach", strenuous=True, out_of_melee=True)

    tool: str

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if obstacles_for(scene, actor) else "There is no door or wall to breach."

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield obstacle_field(scene, actor)
        yield from off_board_field(scene, actor)
        yield waiver_field()
        shown = tuple(
            Option(key, f"{tool.label} {signed(tool.value)}", "" if has or values["waive"] else "Not in the kit.")
            for key, (tool, has) in _tools(actor, scene.rules).items()
        )
        yield Pick("tool", "With", None if shown[0].why_not else shown[0].value, options=shown)

    def _modifiers(self, scene: Scene) -> tuple[Modifier, ...]:
        actor = scene[self.actor]
        tools = _tools(actor, scene.rules)
        if self.tool not in tools:
            raise Refusal("That will not breach anything.", "tool")
        tool, has = tools[self.tool]
        if not has and not self.waive:
            raise Refusal(f"{actor.name} has no {tool.label}.", "tool")
        return (
            Modifier("basic melee rating", actor.card.basic_melee),
            tool,
            *penalties(actor, scene.rules, "work"),
            *self.free,
        )

    def summary(self, scene: Scene) -> str:
        lead = sum(each.value for each in self._modifiers(scene)) - find_obstacle(scene, self.obstacle).strength
        weakens, breaches = (scene.rules.number("breach", row) - lead for row in ("weakened", "breached"))
        if min(weakens, breaches) > 9:
            return "No throw can mark it"
        if breaches <= 0:
            return "Any throw breaches it"
        return f"{weakens} on the die weakens it, and {breaches} breaches it"

    def resolve(self, play: Play) -> None:
        name = find_obstacle(play.scene, self.obstacle).name
        verdict = strike_obstacle(play, self.actor, self.obstacle, *self._modifiers(play.scene))
        play.tell(SENTENCES[verdict.key], who=play[self.actor], obstacle=name)


class SawBolt(WorkOnObstacle, frozen=True, kw_only=True):
    """Spend a move sawing at a door's bolt."""

    key: ClassVar[str] = "saw_bolt"
    label: ClassVar[str] = "Saw through a bolt"
    requires: ClassVar[Needs] = Needs(("hands", "work"), action="sawn at a bolt", strenuous=True, out_of_melee=True)

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if any(each.bolted for each in obstacles_for(scene, actor)) else "There is no bolted door."

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield obstacle_field(scene, actor, "Door", lambda each: each.bolted)
        yield from off_board_field(scene, actor)
        yield waiver_field()

    def summary(self, scene: Scene) -> str:
        return "Sawing that does not cut the bolt counts towards the next throw"

    def resolve(self, play: Play) -> None:
        actor, door = play[self.actor], find_obstacle(play.scene, self.obstacle)
        if not door.bolted:
            raise Refusal(f"{door.name} has no bolt to saw.", "obstacle")
        require_item(actor, "Bolt saw", self.waive, "obstacle")
        step, needed = (play.rules.number("bolt_saw", row) for row in ("each_move", "needed"))
        work = [Modifier("this move", step)]
        if door.sawn:
            work.append(Modifier("sawn so far", door.sawn))
        total = play.throw(
            d6("sawing", actor.id), *work, *penalties(actor, play.rules, "work"), *self.free, needs=needed
        )
        cut = play.settle(CUT if total >= needed else UNCUT, lambda: (CUT, UNCUT)) == CUT
        running_total = play.rules.option("bolt_saw") == "total"
        alter_obstacle(play, door.id, breached=cut, sawn=total if running_total else door.sawn + step)
        play.tell(f"{{who}} {'cuts through' if cut else 'saws on at'} the bolt of {{door}}", who=actor, door=door.name)
