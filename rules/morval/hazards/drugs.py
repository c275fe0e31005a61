"""Giving drugs and treating them."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from rules.engine.explain import Modifier, Verdict
from rules.engine.fields import Field, Number, Option, Pick, Picks, Values
from rules.engine.needs import NOTHING, Needs
from rules.engine.secrecy import players_know
from rules.morval.action import FigureAction
from rules.morval.dealings.audience import checked_listener, listener_field
from rules.morval.dealings.influence import is_influenced
from rules.morval.factors import chosen_rows, row_options
from rules.morval.figure.aiming import off_board_field, reach_options
from rules.morval.figure.carrying import use_up
from rules.morval.figure.condition import penalties
from rules.morval.hazards.doses import always_kills, give_dose
from rules.morval.hazards.gear import item_name, require_item, waiver_field, why_lacking
from rules.morval.state.perils import PHASES, Dose, Drug
from rules.morval.terms import Figure, Play, Scene, d6
from rules.refusal import Refusal

MIN_STRENGTH, MAX_STRENGTH = 1, 4

_TAKES = {"all": "takes all of", "some": "takes some of", "sip": "takes only a sip of", "refuses": "refuses"}


class Dosing(FigureAction, frozen=True, kw_only=True):
    """The base of the actions that give a drug of some kind and strength."""

    rule: ClassVar[str] = "drugs"
    group: ClassVar[str] = "Drugs"

    kind: Drug
    strength: int

    @staticmethod
    def drug_fields(actor: Figure, waived: bool | None) -> Iterator[Field]:
        kinds = tuple(Option(kind, item_name(kind), why_lacking(actor, item_name(kind), waived)) for kind in PHASES)
        mildest = next((each.value for each in reversed(kinds) if not each.why_not), None)
        help = "" if mildest else "A drug must be in the kit: ask for one on the character's page."
        yield Pick("kind", "Drug", mildest, help, options=kinds)
        yield Number("strength", "Strength (DS)", 2, low=MIN_STRENGTH, high=MAX_STRENGTH)

    def dose(self) -> Dose:
        if not MIN_STRENGTH <= self.strength <= MAX_STRENGTH:
            raise Refusal(f"A drug's strength is from {MIN_STRENGTH} to {MAX_STRENGTH}.", "strength")
        return Dose(self.kind, self.strength)

    def summary(self, scene: Scene) -> str:
        return "Untreated, a full dose of this always kills" if always_kills(self.dose(), scene.rules) else ""


class OfferDrug(Dosing, frozen=True, kw_only=True):
    """Offer drugged food or drink, and throw for how much of it is taken."""

    key: ClassVar[str] = "offer_drug"
    label: ClassVar[str] = "Drug someone"
    requires: ClassVar[Needs] = Needs(("hands", "work"), action="made an offer", out_of_melee=True)
    aimed_by: ClassVar[str] = "victim"

    victim: str
    factors: tuple[str, ...] = ()
    waive: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from off_board_field(scene, actor)
        yield listener_field(scene, actor, "Offer it to", cls.requires.reach, values)
        yield waiver_field(not actor.played)
        yield from cls.drug_fields(actor, values["waive"])
        victim = scene.figures.get(values["victim"] or "")
        known = ("influenced",) if victim and is_influenced(victim) else ()
        shown = row_options(scene.rules, "drugging_factors")
        yield Picks("factors", "Circumstances", known, required=False, options=shown)

    def resolve(self, play: Play) -> None:
        actor, rules, dose = play[self.actor], play.rules, self.dose()
        victim = checked_listener(play.scene, actor, self.victim)
        require_item(actor, item_name(self.kind), self.waive, "kind")
        factors = chosen_rows(rules, "drugging_factors", self.factors, "factors", not_both=("strange", "usual"))
        factors += penalties(actor, rules, "every")
        shared = players_know(play.scene, [actor.id], kept_from=[victim.id])
        total = play.throw(
            d6("drugging", actor.id), Modifier("DS", -dose.strength), *factors, *self.free, unnoticed=not shared
        )
        taken = {key: dose.strength + rules.number("doses", key) for key in ("some", "sip")}
        taken |= {"all": dose.strength, "refuses": 0}
        verdicts = {
            key: Verdict(key, f"{{who}} {takes} it", victim.id, success=taken[key] > 0) for key, takes in _TAKES.items()
        }
        key = play.settle(verdicts[rules.result("drugging", total)], verdicts.values).key
        use_up(play, actor.id, item_name(self.kind))
        seen = f"{{victim}} {_TAKES[key]} what {{who}} offers"
        if shared:
            play.tell(seen, who=actor, victim=victim)
        else:
            # Whoever sees an entry's headline also sees which rule it belongs to.
            play.tell(f"{{victim}} {_TAKES[key]} {{who}}'s {self.kind}", unnoticed=True, who=actor, victim=victim)
            play.say(seen, who=actor, victim=victim)
        if taken[key] > 0:
            give_dose(play, victim.id, replace(dose, strength=taken[key]))
        if key != "refuses":
            effect = f"has taken {self.kind} of DS {taken[key]}" if taken[key] > 0 else "has taken too little to matter"
            play.say("{who} " + effect, who=victim, known_to=[actor.id], kept_from=[victim.id])


class GiveDose(Dosing, frozen=True, kw_only=True):
    """Give a figure a dose with no throw, as for a poisoned blade, a bite or a cup drunk willingly."""

    key: ClassVar[str] = "give_dose"
    label: ClassVar[str] = "Give this figure a dose"
    verb: ClassVar[str] = "Give it"
    throws: ClassVar[bool] = False
    referee_only: ClassVar[bool] = True
    secret: ClassVar[bool] = True
    requires: ClassVar[Needs] = NOTHING

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return f"{actor.name} is dead." if actor.status.harm == "dead" else ""

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from cls.drug_fields(actor, waived=True)

    def resolve(self, play: Play) -> None:
        give_dose(play, self.actor, self.dose())
        play.tell("{who} takes {drug} of DS {strength}", who=play[self.actor], drug=self.kind, strength=self.strength)


class Remedy(FigureAction, frozen=True, kw_only=True):
    """The base of the treatments for a drug.

    Anyone may be treated, with the same words: a refusal would tell a player who has been drugged.
    """

    rule: ClassVar[str] = "drugs"
    group: ClassVar[str] = "Drugs"
    verb: ClassVar[str] = "Treat"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = Needs(("hands", "work"), action="treated someone", out_of_melee=True)
    aimed_by: ClassVar[str] = "patient"

    patient: str

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        living = [each for each in scene.figures.values() if each.status.harm != "dead"]
        yield from off_board_field(scene, actor)
        shown = reach_options(scene, actor, living, cls.requires.reach, values)
        yield Pick("patient", "Patient", actor.id, options=shown)

    def treat(self, play: Play, oneself: str, another: str, **treatment: bool) -> None:
        """Apply a treatment to all of the patient's doses. `oneself` and `another` are the two headlines."""
        patient = play[self.patient]
        if patient.status.harm == "dead":
            raise Refusal(f"{patient.name} is dead.", "patient")
        doses = tuple(replace(dose, **treatment) for dose in patient.status.doses)
        play.set_status(patient.id, doses=doses)
        play.tell(oneself if patient.id == self.actor else another, who=play[self.actor], patient=patient)
        if doses == patient.status.doses:
            play.say("It makes no difference to {who}", who=patient, unnoticed=True)


class GiveAntidote(Remedy, frozen=True, kw_only=True):
    """Use up an antidote, which helps the patient's throws against every dose."""

    key: ClassVar[str] = "antidote"
    label: ClassVar[str] = "Give or take an antidote"

    waive: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from super().fields(scene, actor, values)
        yield waiver_field()

    def resolve(self, play: Play) -> None:
        require_item(play[self.actor], "Antidote", self.waive, "patient")
        self.treat(play, "{who} takes an antidote", "{who} gives {patient} an antidote", antidote=True)
        use_up(play, self.actor, "Antidote")


class Vomit(Remedy, frozen=True, kw_only=True):
    """Make the patient vomit, which offsets the strength of every dose."""

    key: ClassVar[str] = "vomit"
    label: ClassVar[str] = "Bring on vomiting"

    def resolve(self, play: Play) -> None:
        self.treat(play, "{who} vomits on purpose", "{who} makes {patient} vomit", vomited=True)
