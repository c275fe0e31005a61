"""Learning a Casting. The article has no magic, so it is only written in the card's notes."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar

from msgspec import Meta

from rules.engine.fields import Field, Number, Text, Values
from rules.interface.plans import Activity, Approval, Setting, Terms
from rules.mythus.state.card import MAX_NAME_LENGTH, MAX_NOTES_LENGTH
from rules.mythus.state.status import Figure, Play
from rules.plans.activities import taught
from rules.refusal import Refusal

MAX_GRADE = 10


class LearnCasting(Activity, frozen=True, kw_only=True):
    """Days of study under a teacher, for a persona who has Heka."""

    key: ClassVar[str] = "spell"
    label: ClassVar[str] = "Learn a spell"
    about: ClassVar[str] = "Study a Casting under a paid teacher"

    casting: Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
    grade: Annotated[int, Meta(ge=1, le=MAX_GRADE)] = 1

    @classmethod
    def why_not(cls, setting: Setting, figure: Figure) -> str:
        return "" if figure.card.heka else f"{figure.name} has no Heka."

    @classmethod
    def fields(cls, setting: Setting, figure: Figure, values: Values) -> Iterator[Field]:
        yield Text("casting", "Casting", "", "It is written in the card's notes.", limit=MAX_NAME_LENGTH)
        yield Number("grade", "Grade", 1, low=1, high=MAX_GRADE)

    @property
    def approval(self) -> Approval:
        return "gain"

    def _notes(self, figure: Figure) -> str:
        return f"{figure.card.notes}\nKnows the Casting {self.casting} (Grade {self.grade}).".strip()

    def name(self, setting: Setting, figure: Figure) -> str:
        return f"learning {self.casting}"

    def terms(self, setting: Setting, figure: Figure) -> Terms:
        if why := self.why_stop(setting, figure):
            raise Refusal(why, "casting")
        return taught(setting, self.grade * setting.number("spell_days"), f"The Casting {self.casting}")

    def why_stop(self, setting: Setting, figure: Figure) -> str:
        if f"the Casting {self.casting} (".casefold() in figure.card.notes.casefold():
            return f"{figure.name} knows {self.casting} already."
        return "The card's notes have no room for it." if len(self._notes(figure)) > MAX_NOTES_LENGTH else ""

    def gain(self, setting: Setting, play: Play, figure_id: str) -> Mapping[str, int]:
        play.set_card(figure_id, notes=self._notes(play[figure_id]))
        play.say("{who} has learnt {casting}", who=play[figure_id], casting=self.casting)
        return {}
