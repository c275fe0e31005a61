"""Forms built from what a rule set asks for."""

import json
import zlib
from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from campaigns.answers import as_text, in_words, is_same_answer
from campaigns.database.json_values import as_json
from campaigns.web.inputs import form_field
from rules.engine import fields
from rules.recent import RecentCache

SHOWN = "shown."  # prefixes the hidden inputs that hold what each field showed when it was drawn
_NOT_SHOWN = object()
_shared_fields = RecentCache(1000)


class Questions(forms.Form):
    """A form of a rule set's fields. It remembers what each showed, to tell a change from a value left alone.

    `ask` yields the fields, and may read the answers so far to choose the next. With `follow`, a field left alone takes
    its newest default, which is how two people's edits both survive. With `chips`, short choices are rows of buttons.
    With `forgiving`, a pick that is no longer offered is dropped instead of refused.
    """

    def __init__(
        self,
        ask: Callable[[fields.Values], Iterable[fields.Field]],
        data: MultiValueDict[str, str] | None = None,
        *,
        follow: bool = True,
        chips: bool = False,
        forgiving: bool = False,
    ) -> None:
        self.answers = QueryDict(mutable=True)
        super().__init__(self.answers, use_required_attribute=False)
        self.is_fresh = data is None
        self.specs: dict[str, fields.Field] = {}
        self.asks: dict[str, str] = {}  # each question in full, for telling whether it has changed
        self.values: dict[str, Any] = {}  # None for one that is unreadable
        self.shown: dict[str, Any] = {}  # what each changed field held when it was drawn
        self.unreadable: set[str] = set()
        for spec in ask(self.values):
            self.specs[spec.name] = spec
            self.asks[spec.name] = repr(spec)
            self.fields[spec.name] = _shared_field(spec, self.asks[spec.name]) if chips else form_field(spec)
            self._take_answer(spec, data or QueryDict(), follow, forgiving)

    def _take_answer(self, spec: fields.Field, data: MultiValueDict[str, str], follow: bool, forgiving: bool) -> None:
        """Fill in one field, from what was sent or else from its default."""
        name = spec.name
        shown = _shown_value(data, name)
        if shown is not _NOT_SHOWN or name in data:
            typed = data.getlist(name)
            if forgiving and isinstance(spec, fields.Pick):
                typed = [value for value in typed if value in {option.value for option in spec.options}]
            self.answers.setlist(name, typed)
            self.values[name] = self._cleaned(name)
            blank = not any(value.strip() for value in typed) and shown in (None, "", [])
            untouched = blank or (self.values[name] is not None and is_same_answer(spec, self.values[name], shown))
            if not untouched:
                self.shown[name] = as_json(spec.default) if shown is _NOT_SHOWN else shown
            if not (untouched and follow):
                return
        self.answers.setlist(name, _default_as_typed(spec))
        self.values[name] = self._cleaned(name)

    def _cleaned(self, name: str) -> Any:
        """Return a field's value, or note it as unreadable and return None."""
        field = self.fields[name]
        self.unreadable.discard(name)
        try:
            return field.clean(field.widget.value_from_datadict(self.answers, {}, name))
        except forms.ValidationError:
            self.unreadable.add(name)
            return None

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_fresh:  # a question is not wrong for being unanswered so far
            self.errors.clear()

    def is_valid(self) -> bool:
        return not self.is_fresh and super().is_valid()

    def edits(self) -> dict[str, tuple[Any, Any]]:
        """Return what each changed field showed, and what it now holds. Call it on a valid form."""
        return {name: (shown, self.cleaned_data[name]) for name, shown in self.shown.items()}

    def changed_values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.shown}

    def point_out_clashes(self) -> None:
        """Add an error to each changed field in which someone else has saved another value, and show theirs."""
        for name, shown in self.shown.items():
            spec = self.specs[name]
            if not any(is_same_answer(spec, as_json(spec.default), mine) for mine in (shown, self.values[name])):
                self.add_error(name, clash_message(in_words(spec, spec.default)))

    def sections(self) -> dict[str, list[dict[str, Any]]]:
        """Return the context of `forms/field.html` for each field, by section."""
        found: dict[str, list[dict[str, Any]]] = {}
        for name, spec in self.specs.items():
            item = {
                "asks": self.asks[name],
                "field": self[name],
                "shown": json.dumps(as_json(spec.default)),
                "shape": zlib.crc32(self.asks[name].encode()),
            }
            found.setdefault(spec.section, []).append(item)
        return found


def _shared_field(spec: fields.Field, asks: str) -> forms.Field:
    """Return a cached field. The action panel asks much the same after every throw, and a field holds no answer."""
    return _shared_fields(asks, lambda: form_field(spec, chips=True))


def clash_message(theirs: str) -> str:
    return f"Someone else has just changed this to “{theirs}”. Save again to keep yours."


def _shown_value(data: MultiValueDict[str, str], name: str) -> Any:
    """Return what the page says that a field showed when it was drawn."""
    try:
        return json.loads(data.get(SHOWN + name, ""))
    except (ValueError, RecursionError):
        return _NOT_SHOWN


def _default_as_typed(spec: fields.Field) -> list[str]:
    """Return what a browser would send for a field that holds its default."""
    value = spec.default
    if value is None or value is False:
        return []
    if isinstance(spec, fields.Picks):
        return list(value)
    if isinstance(spec, fields.Texts):
        return [("\n" if spec.long else ", ").join(value)]
    return ["on" if value is True else as_text(value)]
