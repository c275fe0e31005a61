"""Binding wounds."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.fields import Field, Pick, Values
from rules.engine.needs import Needs
from rules.interface.healing import freshly_dressed
from rules.morval.action import FigureAction
from rules.morval.figure.aiming import off_board_field, reach_options
from rules.morval.figure.carrying import carries, use_up
from rules.morval.terms import Figure, Play, Scene
from rules.refusal import Refusal


class FirstAid(FigureAction, frozen=True, kw_only=True):
    """Bind a wound, using up a bandage or a dressing."""

    key: ClassVar[str] = "first_aid"
    label: ClassVar[str] = "Bind a wound"
    rule: ClassVar[str] = "wounds"
    group: ClassVar[str] = "Melee"
    verb: ClassVar[str] = "Bind it"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = Needs(("hands", "work"), action="bound a wound", out_of_melee=True)
    aimed_by: ClassVar[str] = "patient"
    ITEMS: ClassVar[tuple[str, ...]] = ("Bandage", "Wound dressing")

    patient: str

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if not any(carries(actor, item) for item in cls.ITEMS):
            return f"{actor.name} has no bandage or wound dressing."
        return ""

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from off_board_field(scene, actor)
        wounded = filter(_needs_binding, scene.figures.values())
        yield Pick("patient", "Whose wound", options=reach_options(scene, actor, wounded, cls.requires.reach, values))

    def resolve(self, play: Play) -> None:
        actor, patient = play[self.actor], play[self.patient]
        if not _needs_binding(patient):
            raise Refusal(f"{patient.name} has no wound that binding would help.", "patient")
        item = next(item for item in self.ITEMS if carries(actor, item))
        use_up(play, actor.id, item)
        play.set_status(patient.id, bandaged=True, mending=freshly_dressed(patient.status.mending, play.rules))
        play.tell("{who} binds {patient}'s wound with a {item}", who=actor, patient=patient, item=item.lower())


def _needs_binding(figure: Figure) -> bool:
    return figure.status.harm == "wounded" and not figure.status.bandaged
