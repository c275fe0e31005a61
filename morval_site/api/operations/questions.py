"""An action's form as JSON: its questions described, and answers put as a browser would send them."""

from collections.abc import Mapping
from typing import Any

from encounters.table.panel.order_form import OrderForm
from morval_site.api.operations.commands import Invalid
from morval_site.api.schemas.actions import Answer, QuestionType
from rules.engine import fields

# For each type of question, the types of JSON that answer it, and what to call them.
ANSWERED_BY: dict[QuestionType, tuple[tuple[type, ...], str]] = {
    "number": ((int, float), "a number"),
    "toggle": ((bool,), "true or false"),
    "text": ((str,), "a string"),
    "pick": ((str,), "one option's value"),
    "picks": ((list,), "a list of options' values"),
}


def as_typed(answers: Mapping[str, Answer]) -> dict[str, list[str]]:
    """Return answers as a form would post them."""
    return {name: _as_typed(answer) for name, answer in answers.items()}


def _as_typed(answer: Answer) -> list[str]:
    if answer is None or answer is False:
        return []
    if answer is True:
        return ["on"]
    return answer if isinstance(answer, list) else [str(answer)]


def type_of(spec: fields.Field) -> QuestionType:
    match spec:
        case fields.Number():
            return "number"
        case fields.Toggle():
            return "toggle"
        case fields.Picks():
            return "picks"
        case fields.Pick():
            return "pick"
    return "text"


def check_answers(form: OrderForm, answers: Mapping[str, Answer], *, complete: bool) -> None:
    """Refuse an answer to no question, or of the wrong type, which the form would ignore or misread.

    With `complete`, also refuse whatever the form itself finds wrong or missing.
    """
    faults = _errors(form) if complete else {}
    for name, answer in answers.items():
        if name not in form.specs:
            if not form.unreadable:  # or it may be one that comes up once those before it are answered
                faults[name] = [f"There is no such question. It asks for: {', '.join(form.specs) or 'nothing'}."]
            continue
        types, wanted = ANSWERED_BY[type_of(form.specs[name])]
        if answer is not None and type(answer) not in types:
            faults[name] = [f"Send {wanted}."]
    if faults:
        raise Invalid({f"answers.{name}": errors for name, errors in faults.items()})


def _errors(form: OrderForm) -> dict[str, list[str]]:
    return {name: [str(each) for each in errors] for name, errors in form.errors.items()}


def show_questions(form: OrderForm) -> list[dict[str, Any]]:
    """Return each of a form's questions, with its answer so far."""
    errors = _errors(form)
    return [_show_question(spec, form.values[name], errors.get(name, [])) for name, spec in form.specs.items()]


def _show_question(spec: fields.Field, value: Any, errors: list[str]) -> dict[str, Any]:
    shown = {
        "name": spec.name,
        "label": spec.label,
        "help": spec.help,
        "type": type_of(spec),
        "required": spec.required and not isinstance(spec, fields.Toggle),
        "value": value,
        "errors": errors,
    }
    match spec:
        case fields.Number():
            return shown | {"low": spec.low, "high": spec.high, "decimals": spec.decimals}
        case fields.Pick():
            return shown | {"options": spec.options}
        case fields.Text():
            return shown | {"limit": spec.limit}
        case fields.Texts():
            return shown | {"value": ("\n" if spec.long else ", ").join(value or ())}
    return shown
