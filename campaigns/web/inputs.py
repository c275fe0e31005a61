"""Form fields that take input as people type it, and the one that suits each of a rule set's questions."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms

from rules.engine import fields

MAX_LINES = 40
MAX_CHIPS = 5


def int_or_none(text: str | None) -> int | None:
    """Parse a whole number that a page wrote itself, as in a hidden input. Anything else is None."""
    return int(text) if text and re.fullmatch("[0-9]{1,10}", text) else None


@cache
def zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones())]


class NumberField(forms.DecimalField):
    """A number as people type it: `+2`, `−1`, `1,3`, `12"`."""

    def __init__(self, *, low: float, high: float, decimals: int = 0, **kwargs: Any) -> None:
        if low < 0:
            keypad = "text"  # a phone's numeric keypad has no minus sign
        elif decimals:
            keypad = "decimal"
        else:
            keypad = "numeric"
        widget = forms.TextInput({"inputmode": keypad, "class": "number", "autocomplete": "off"})
        super().__init__(widget=widget, **kwargs)
        self.low, self.high, self.decimals = low, high, decimals

    def clean(self, value: Any) -> Any:
        typed = str("" if value is None else value).strip()
        text = re.sub(r"^([+-])\s+", r"\1", re.sub("[−–—]", "-", typed))
        text = re.sub(r"""\s*(["”″]|''|\+|in|inch|inches)$""", "", text, flags=re.IGNORECASE)
        if not typed:
            return super().clean("")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", text) and self.high >= 1000:
            raise forms.ValidationError(f"“{typed}” could be read in two ways. Write it without the separator.")
        if not re.fullmatch(r"[+-]?(\d{1,20}|\d{0,20}[.,]\d{1,20})", text):
            raise forms.ValidationError(f"“{typed[:20]}” is not a number.")
        number = Decimal(text.replace(",", "."))
        if not self.low <= number <= self.high:
            raise forms.ValidationError(f"Enter a number from {self.low:,.10g} to {self.high:,.10g}.")
        if number != round(number, self.decimals):
            places = f"Use at most {self.decimals} decimal places." if self.decimals else "Enter a whole number."
            raise forms.ValidationError(places)
        return float(number) if self.decimals else int(number)


class LongTextField(forms.CharField):
    """Text of several lines, with the same line endings from every browser."""

    widget = forms.Textarea({"rows": 3})

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\r", "\n")


class TextsField(LongTextField):
    """A list of short texts: one on each line if `long`, and otherwise between commas or semicolons."""

    def __init__(self, *, limit: int, long: bool, **kwargs: Any) -> None:
        super().__init__(widget=None if long else forms.TextInput, **kwargs)
        self.limit, self.long = limit, long

    def clean(self, value: Any) -> list[str]:
        parts = re.split("\n" if self.long else "[,;]", super().clean(value))
        texts = [part.strip() for part in parts if part.strip()]
        if len(texts) > MAX_LINES or any(len(text) > self.limit for text in texts):
            raise forms.ValidationError(f"There is room for {MAX_LINES} of these, of {self.limit} characters each.")
        return texts


class PicksField(forms.MultipleChoiceField):
    """A choice of several options."""

    def to_python(self, value: Any) -> list[str]:
        """Drop repeats, since a target named twice would be struck twice."""
        return list(dict.fromkeys(super().to_python(value) or ()))


class Chips(forms.RadioSelect):
    """Options as a row of buttons, each able to say why it cannot be picked."""

    template_name = "forms/chips.html"

    def __init__(self, options: Iterable[fields.Option], *, many: bool) -> None:
        super().__init__()
        self.by_value = {option.value: option for option in options}
        self.allow_multiple_selected = many
        self.input_type = "checkbox" if many else "radio"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        """Add the number of figures that cannot be picked, which a table with a board folds away."""
        context = super().get_context(name, value, attrs)
        context["widget"]["far"] = sum(bool(each.why_not and each.about) for each in self.by_value.values())
        return context

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {**super().create_option(name, value, *args, **kwargs), "spec": self.by_value.get(value)}


def form_field(spec: fields.Field, *, chips: bool = False) -> forms.Field:
    """Return the Django field for a rule set's question. With `chips`, a short choice is a row of buttons."""
    common: dict[str, Any] = {"label": spec.label, "help_text": spec.help, "required": spec.required}
    match spec:
        case fields.Number():
            return NumberField(low=spec.low, high=spec.high, decimals=spec.decimals, **common)
        case fields.Toggle():
            return forms.BooleanField(label=spec.label, help_text=spec.help, required=False)
        case fields.Text():
            return (LongTextField if spec.long else forms.CharField)(max_length=spec.limit, **common)
        case fields.Texts():
            return TextsField(limit=spec.limit, long=spec.long, **common)
        case fields.Pick():
            return _choice_field(spec, chips, common)
    raise TypeError(spec)


def _choice_field(spec: fields.Pick, chips: bool, common: dict[str, Any]) -> forms.Field:
    many = isinstance(spec, fields.Picks)
    choices = [(option.value, option.label) for option in spec.options]
    if not many and not spec.required and "" not in dict(choices):
        choices.insert(0, ("", "None"))

    def check_possible(value: Any) -> None:
        picked = value if many else [value]
        for option in spec.options:
            if option.why_not and option.value in picked:
                raise forms.ValidationError(f"{option.label}: {option.why_not}")

    has_notes = any(option.about or option.why_not or option.hint for option in spec.options)
    widget = None
    if many or (chips and (has_notes or len(choices) <= MAX_CHIPS)):
        widget = Chips(spec.options, many=many)
    elif spec.required and spec.default is None:
        choices.insert(0, ("", "Choose…"))
    messages = {"required": "Choose one.", "invalid_choice": "That choice is no longer possible."}
    field_class = PicksField if many else forms.ChoiceField
    return field_class(choices=choices, widget=widget, validators=[check_possible], error_messages=messages, **common)
