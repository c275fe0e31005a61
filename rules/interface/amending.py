"""Changing house rules, and checking those that were stored or imported. Both hold each answer to its range."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from rules.engine.fields import Field, Number, Pick, Picks, Values
from rules.interface.reference import HouseForm
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal


class Fault(Struct, frozen=True):
    """A part of the house rules that its form would refuse."""

    section: str
    key: str
    form: HouseForm
    message: str


def check_answers(fields: Iterable[Field], answers: Values | None = None) -> None:
    """Refuse a number outside its range or a choice that is not offered. With no answers, check the defaults."""
    for field in fields:
        answer = field.default if answers is None else answers[field.name]
        if isinstance(field, Number) and answer is not None and not field.low <= answer <= field.high:
            raise Refusal(f"“{field.label}” must be from {field.low:g} to {field.high:g}.", field.name)
        if isinstance(field, Pick) and answer:
            chosen = set(answer) if isinstance(field, Picks) else {answer}
            if unknown := sorted(chosen - {option.value for option in field.options}):
                raise Refusal(f"“{field.label}” cannot be “{unknown[0]}”.", field.name)
            for option in field.options:
                if option.why_not and option.value in chosen:
                    raise Refusal(f"{option.label}: {option.why_not}", field.name)


def amend_house_rules(
    ruleset: RuleSet, house_rules: Mapping[str, Any], section: str, key: str, form: HouseForm, answers: Values
) -> dict[str, Any]:
    """Return the house rules once this part holds these answers."""
    check_answers(form.fields, answers)
    return ruleset.reference.amend(house_rules, section, key, answers)


def parts(ruleset: RuleSet, rules: Any) -> Iterator[tuple[str, str, HouseForm]]:
    """Yield every form of the house rules, with its section and key."""
    sheets = [sheet for article in ruleset.reference.articles(rules) for sheet in article.sheets]
    named = [(sheet.section, key) for sheet in sheets for key in (sheet.key, *(row.key for row in sheet.rows)) if key]
    for section, key in dict.fromkeys([("options", ""), *named]):
        if form := ruleset.reference.house_form(rules, section, key):
            yield section, key, form


def faults(ruleset: RuleSet, rules: Any) -> Iterator[Fault]:
    """Yield each part of the house rules that its form would refuse, found by saving it again alone."""
    for section, key, form in parts(ruleset, rules):
        answers = {field.name: field.default for field in form.fields}
        try:
            if answers != form.printed:
                amend_house_rules(ruleset, {}, section, key, form, answers)
        except Refusal as refusal:
            yield Fault(section, key, form, refusal.message)
