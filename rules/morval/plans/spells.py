"""Learning a spell."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from rules.engine.fields import Field, Option, Pick, Values
from rules.interface.plans import Activity, Approval, Setting, Terms
from rules.morval.spell import Spell
from rules.morval.terms import Figure, Play
from rules.plans.activities import in_brief, taught
from rules.refusal import Refusal
from rules.text.sorting import alphabetical


def _lessons(setting: Setting, spell: Spell) -> Terms:
    return taught(setting, max(spell.cost, 1) * setting.number("spell_days"), f"The spell {spell.name}. {spell.text}")


def _why_not_learn(setting: Setting, figure: Figure, key: str) -> str:
    spell = setting.rules.spells.get(key)
    if spell is None or not setting.rules.in_use("spells", key):
        return "There is no such spell."
    if key in figure.card.spells:
        return f"{figure.name} knows {spell.name} already."
    if spell.cost > figure.card.mpu_max:
        return f"{spell.name} costs {spell.cost} MPU, and {figure.name} holds {figure.card.mpu_max} at most."
    return ""


class LearnSpell(Activity, frozen=True, kw_only=True):
    """Days of study under a teacher, after which a spell is on the card."""

    key: ClassVar[str] = "spell"
    label: ClassVar[str] = "Learn a spell"
    about: ClassVar[str] = "Study under a paid teacher"

    spell: str

    @classmethod
    def why_not(cls, setting: Setting, figure: Figure) -> str:
        return "" if figure.card.magic_level else f"{figure.name} is no magician."

    @classmethod
    def fields(cls, setting: Setting, figure: Figure, values: Values) -> Iterator[Field]:
        options = (
            Option(key, f"{spell.name} ({in_brief(setting, _lessons(setting, spell))})")
            for key, spell in sorted(setting.rules.spells.items(), key=lambda item: alphabetical(item[1].name))
            if not _why_not_learn(setting, figure, key)
        )
        help_text = f"Those that cost no more than the {figure.card.mpu_max} MPU that {figure.name} can hold."
        yield Pick("spell", "Spell", None, help_text, options=tuple(options))

    @property
    def approval(self) -> Approval:
        return "gain"

    def _spell(self, setting: Setting, figure: Figure) -> Spell:
        if why := _why_not_learn(setting, figure, self.spell):
            raise Refusal(why, "spell")
        spell: Spell = setting.rules.spells[self.spell]
        return spell

    def name(self, setting: Setting, figure: Figure) -> str:
        return f"learning {self._spell(setting, figure).name}"

    def terms(self, setting: Setting, figure: Figure) -> Terms:
        return _lessons(setting, self._spell(setting, figure))

    def why_stop(self, setting: Setting, figure: Figure) -> str:
        return _why_not_learn(setting, figure, self.spell)

    def gain(self, setting: Setting, play: Play, figure_id: str) -> Mapping[str, int]:
        figure = play[figure_id]
        play.set_card(figure_id, spells=(*figure.card.spells, self.spell))
        play.say("{who} has learnt {spell}", who=figure, spell=self._spell(setting, figure).name)
        return {}
