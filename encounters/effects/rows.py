"""Forms made of rows that can be added, removed and reordered. The whole page is drawn again after each change."""

import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from django.utils.datastructures import MultiValueDict
from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.web.questions import Questions
from rules.adventure.questions import KIND, Asking
from rules.engine.fields import Field, Toggle, Values
from rules.refusal import Refusal

T = TypeVar("T")
Sent: TypeAlias = "MultiValueDict[str, str] | None"  # a form's answers, or None when it is first drawn

CHANGE = "change"  # the name of the buttons that add, remove and raise a row


class Part(Questions, Generic[T]):
    """One set of questions on a page that has many. `made` is what the answers make, or None until all are good."""

    def __init__(self, prefix: str, ask: Callable[[Values], Asking[T]], data: Sent) -> None:
        self._made: T | None = None
        self._names: dict[str, str] = {}
        self._refusal: Refusal | None = None
        super().__init__(lambda values: self._ask(prefix, ask, values), data or MultiValueDict(), follow=False)
        if self._refusal:
            self.add_error(self._names.get(self._refusal.field or ""), self._refusal.message)
        self.made: T | None = None if self.errors else self._made

    def _ask(self, prefix: str, ask: Callable[[Values], Asking[T]], values: Values) -> Iterator[Field]:
        """Yield the questions under names of their own. Those after a kind bear it, and so start afresh with it."""
        own: dict[str, Any] = {}
        asking = ask(own)
        try:
            while True:
                spec = next(asking)
                name = self._names[spec.name] = f"{prefix}-{spec.name}"
                yield replace(spec, name=name)
                own[spec.name] = values[name]
                if spec.name == KIND:
                    prefix += f"-{own[KIND]}"
        except StopIteration as end:
            self._made = end.value
        except Refusal as refusal:
            self._refusal = refusal

    def forgive_blanks(self) -> None:
        """Stop calling a question wrong for being unanswered so far."""
        for name in list(self.errors):
            if name in self.fields and not any(self.answers.getlist(name)):
                del self.errors[name]

    @property
    def items(self) -> list[dict[str, Any]]:
        """The context of `forms/field.html` for each field. Only a tick box must say that it was shown."""
        return [
            {
                "field": self[name],
                "shown": json.dumps(as_json(spec.default)) if isinstance(spec, Toggle) else "",
                "shape": zlib.crc32(self.asks[name].encode()),
            }
            for name, spec in self.specs.items()
        ]


class Row(Generic[T]):
    """One row of a list: its questions, and perhaps a list of its own."""

    def __init__(self, key: int, part: Part[T]) -> None:
        self.key, self.part = key, part
        self.inner: Rows[Any] | None = None
        self.words = ""  # what it reads back as


class Rows(Generic[T]):
    """A list of rows. Each keeps its key while the page is open: a stored one has its place in `stored`."""

    noun = "row"
    limit = 20

    def __init__(self, prefix: str, data: Sent, stored: Sequence[T]) -> None:
        self.prefix, self.data = prefix, data
        self.rows = [
            self.make_row(key, f"{prefix}-{key}", stored[key] if key < len(stored) else None)
            for key in self._keys(len(stored))
        ]

    def make_row(self, key: int, prefix: str, old: T | None) -> Row[T]:
        raise NotImplementedError

    def first_keys(self, stored: int) -> list[int]:
        """Return the keys of the rows that the list has when it is first drawn."""
        return list(range(stored))

    def _keys(self, stored: int) -> list[int]:
        """Return the keys that the page sent, as its button changes them."""
        if self.data is None or self.prefix not in self.data:
            return self.first_keys(stored)
        keys = list(dict.fromkeys(map(int, re.findall("[0-9]{1,4}", str(self.data[self.prefix])))))[: self.limit]
        verb, _, row = self.data.get(CHANGE, "").partition(" ")
        place = next((index for index, key in enumerate(keys) if row == f"{self.prefix}-{key}"), None)
        if verb == "add" and row == self.prefix and len(keys) < self.limit:
            keys.append(max([stored - 1, *keys]) + 1)
        elif verb == "remove" and place is not None:
            del keys[place]
        elif verb == "raise" and place:
            keys.insert(place - 1, keys.pop(place))
        return keys

    @property
    def keys(self) -> str:
        return ",".join(str(row.key) for row in self.rows)

    @property
    def is_full(self) -> bool:
        return len(self.rows) >= self.limit

    def parts(self) -> Iterator[Part[Any]]:
        """Yield the questions of every row, and of the rows within them."""
        for row in self.rows:
            yield row.part
            if row.inner:
                yield from row.inner.parts()

    @property
    def made(self) -> tuple[T, ...]:
        """What the rows make, less any that is not yet complete."""
        return tuple(row.part.made for row in self.rows if row.part.made is not None)
