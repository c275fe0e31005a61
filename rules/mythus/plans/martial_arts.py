"""Weeks of training under a master, each of which turns an Accomplishment Point (AP) into STEEP."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from rules.engine.fields import Field, Number, Option, Pick, Values
from rules.interface.calendar import HOURS_A_DAY, length_words
from rules.interface.plans import Activity, Approval, Inherited, Setting, Terms
from rules.mythus.figure.condition import out_of_fight
from rules.mythus.figure.schooling import is_master
from rules.mythus.figure.skills import martial_arts, steep_of
from rules.mythus.plans.resting import rested
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import MAX_STEEP
from rules.mythus.state.status import Figure, Play
from rules.refusal import Refusal

HIRED = "elsewhere"  # in place of the id of a master who has no card
NAME = "training in Martial Arts"


def _hours_an_ap(rules: Rulebook) -> int:
    return 7 * HOURS_A_DAY * max(rules.number("schooling", "weeks"), 1)


def _steep_for(figure: Figure, points: int, rules: Rulebook) -> tuple[int, int]:
    """Return the figure's STEEP once so many more AP are spent, and the AP that are left over towards the next."""
    gained, banked = divmod(figure.status.ap_banked + points, max(rules.number("skills", "ap"), 1))
    return min(steep_of(martial_arts(figure.card)) + gained, MAX_STEEP), banked


def _can_teach(master: Figure | None, rules: Rulebook) -> bool:
    return master is not None and is_master(master.card, rules) and not out_of_fight(rested(master, rules), rules)


class TrainMartialArts(Activity, frozen=True, kw_only=True):
    """A course of training. AP pay for what it gives, so only a master who has no card needs the referee's word."""

    key: ClassVar[str] = "martial_arts"
    label: ClassVar[str] = "Train in Martial Arts"
    about: ClassVar[str] = "Turn AP into STEEP under a master"
    rule: ClassVar[str] = "training"

    points: Annotated[int, Meta(ge=1, le=MAX_STEEP)]
    master: str = ""

    @classmethod
    def why_not(cls, setting: Setting, figure: Figure) -> str:
        if martial_arts(figure.card) is None:
            return f"{figure.name} does not have the Martial Arts K/S area."
        if not figure.status.ap:
            return f"{figure.name} has no Accomplishment Points (AP) left to spend. The referee awards them."
        return ""

    @classmethod
    def fields(cls, setting: Setting, figure: Figure, values: Values) -> Iterator[Field]:
        rules, points = setting.rules, figure.status.ap
        help_text = f"{points} in hand. Each takes {length_words(_hours_an_ap(rules))}."
        yield Number("points", "AP to spend", 1, help_text, low=1, high=min(max(points, 1), MAX_STEEP))
        if is_master(figure.card, rules):
            return
        others = (each for each in setting.scene.figures.values() if each.id != figure.id)
        known = [Option(each.id, each.name, hint="for no fee") for each in others if _can_teach(each, rules)]
        fee = setting.ruleset.money(setting.coins("teacher"))
        options = (*known, Option(HIRED, "Seek one out", hint=f"{fee} a day, if the referee agrees"))
        help_text = f"A master has a Martial Arts STEEP of {rules.number('schooling', 'master')} or more."
        yield Pick("master", "Master", options[0].value, help_text, options=options)

    @property
    def approval(self) -> Approval:
        return "start" if self.master == HIRED else ""

    @property
    def helpers(self) -> Sequence[str]:
        return () if self.master in ("", HIRED) else (self.master,)

    def name(self, setting: Setting, figure: Figure) -> str:
        return f"{NAME} under a hired master" if self.master == HIRED else NAME

    def terms(self, setting: Setting, figure: Figure) -> Terms:
        if self.points > figure.status.ap:
            raise Refusal(f"{figure.name} has {figure.status.ap} AP, and that takes {self.points}.", "points")
        if why := self.why_stop(setting, figure):
            raise Refusal(why, "master")
        terms = self.course(figure, setting.rules)
        if self.master == HIRED:
            return replace(terms, cost=terms.hours // HOURS_A_DAY * setting.coins("teacher"))
        return terms

    def course(self, figure: Figure, rules: Rulebook) -> Terms:
        """Return its terms, but for any fee."""
        now, (then, _) = steep_of(martial_arts(figure.card)), _steep_for(figure, self.points, rules)
        stage = _hours_an_ap(rules)
        return Terms(self.points * stage, f"Martial Arts, {now} → {then}, for {self.points} AP", stage=stage)

    def why_stop(self, setting: Setting, figure: Figure) -> str:
        if why := self.why_not(setting, figure):
            return why
        if self.master == HIRED or is_master(figure.card, setting.rules):
            return ""
        if _can_teach(setting.scene.figures.get(self.master), setting.rules):
            return ""
        return f"It takes a master, of STEEP {setting.rules.number('schooling', 'master')} or more, who can teach."

    def gain(self, setting: Setting, play: Play, figure_id: str) -> Mapping[str, int]:
        figure = play[figure_id]
        arts, (steep, banked) = martial_arts(figure.card), _steep_for(figure, 1, play.rules)
        play.set_status(figure_id, ap=figure.status.ap - 1, ap_banked=banked)
        skills = (replace(skill, steep=steep) if skill is arts else skill for skill in figure.card.skills)
        play.set_card(figure_id, skills=tuple(skills))
        play.say("{who} puts 1 AP into Martial Arts, and has a STEEP of {steep}", who=figure, steep=steep)
        return {}


def inherited_training(figure: Figure, rules: Rulebook) -> Inherited | None:
    """Return the training that version 0.2.0 kept in the figure's status, if there is any."""
    if (training := figure.status.training) is None:
        return None
    activity = TrainMartialArts(points=min(max(training.points, 1), MAX_STEEP), master=training.teacher)
    status = replace(figure.status, training=None)
    return Inherited(activity, NAME, activity.course(figure, rules), training.since, status)
