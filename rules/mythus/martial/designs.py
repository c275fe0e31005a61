"""A master's own technique: proposed by the player, approved by the referee."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from rules.engine.fields import Field, Number, Option, Pick, Text, Toggle, Values
from rules.engine.needs import NOTHING, Needs
from rules.mythus.action import STUDYING, FigureAction, why_not_at_leisure
from rules.mythus.amount import read_amount
from rules.mythus.figure import schooling
from rules.mythus.martial.learning import GROUP
from rules.mythus.martial.own_techniques import KINDS, write_design
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.tables import AREAS, Technique
from rules.refusal import Refusal
from rules.text.folding import alphanumeric


def _check(master: Figure, design: Technique, rules: Rulebook) -> None:
    """Refuse a design that this master cannot add."""
    card, designs = master.card, master.card.designs
    if reason := schooling.why_not_design(card, rules, design.area):
        raise Refusal(reason, "area")
    if (design.cost or 0) < (least := rules.number("schooling", "design")):
        raise Refusal(f"A master's own technique costs at least {least}.", "cost")
    if alphanumeric(design.name) in {"", *(alphanumeric(each.name) for each in (*rules.techniques.values(), *designs))}:
        raise Refusal("Give it a name of its own.", "name")
    if reason := schooling.why_not_learn(replace(card, designs=(*designs, design)), rules, design.area):
        raise Refusal(reason, "cost")


class Design(FigureAction, frozen=True, kw_only=True):
    """Propose a technique of a master's own, for the referee to judge."""

    key: ClassVar[str] = "design"
    label: ClassVar[str] = "Design a technique"
    rule: ClassVar[str] = "training"
    group: ClassVar[str] = GROUP
    verb: ClassVar[str] = "Propose"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = STUDYING

    area: str
    name: str
    cost: int
    attacks: int = 1
    bac: int = 0
    sf: int = 4
    reach: float = 1
    damage: str = ""
    stun: bool = False

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return schooling.is_master(actor.card, scene.rules)

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return why_not_at_leisure(scene)

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        rules, card = scene.rules, actor.card
        areas = tuple(
            Option(str(area), name, schooling.why_not_design(card, rules, area))
            for area, name in AREAS.items()
            if schooling.area_steep(card, area, rules)
        )
        least = rules.number("schooling", "design")
        yield Pick(
            "area", "Sub-area", next((option.value for option in areas if not option.why_not), None), options=areas
        )
        yield Text("name", "Name", "", limit=40)
        yield Number("cost", "Cost", least, low=least)
        yield Text("damage", "Damage", "", "As in 2D6+2, or blank for none.", required=False, limit=12)
        yield Toggle("stun", "Stuns", False)
        yield Number("attacks", "Attacks in a CT", 1, low=1, high=6)
        yield Number("bac", "Added to BAC", 0, low=-50, high=50)
        yield Number("sf", "SF", 4, low=1, high=20)
        yield Number("reach", "Reach in inches", 1, low=0, high=9, decimals=1)

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        area = next((each for each in AREAS if str(each) == self.area), None)
        if area is None:
            raise Refusal("Choose a sub-area.", "area")
        design = Technique(
            " ".join(self.name.split()),
            area,
            KINDS[area],
            cost=self.cost,
            attacks=self.attacks,
            bac=self.bac,
            sf=self.sf,
            reach=self.reach,
            damage=str(read_amount(self.damage, "damage")) if self.damage else "",
            stun=self.stun,
        )
        _check(actor, design, play.rules)
        play.set_status(self.actor, proposal=design)
        play.tell("{who} proposes a new technique", who=actor)
        play.say("{who} proposes {design}", who=actor, design=write_design(design), gives_away=[self.actor])


class Judge(FigureAction, frozen=True, kw_only=True):
    """Approve or decline a proposed technique."""

    key: ClassVar[str] = "judge_design"
    label: ClassVar[str] = "Judge the proposed technique"
    rule: ClassVar[str] = "training"
    group: ClassVar[str] = "Referee"
    verb: ClassVar[str] = "Decide"
    throws: ClassVar[bool] = False
    referee_only: ClassVar[bool] = True
    requires: ClassVar[Needs] = NOTHING

    approve: bool = False

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return actor.status.proposal is not None

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if cls.is_offered(scene, actor) else "Nothing is proposed."

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Toggle(
            "approve", "Approve it", False, write_design(actor.status.proposal) if actor.status.proposal else ""
        )

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        design = actor.status.proposal
        assert design
        if self.approve:
            _check(actor, design, play.rules)
            play.set_card(self.actor, designs=(*actor.card.designs, design))
        play.set_status(self.actor, proposal=None)
        play.tell("The referee {verb} {who}'s technique", verb="approves" if self.approve else "declines", who=actor)
