"""The forms for effects, tables and triggers. `EffectsEditor` is the one form for effects, wherever they are used."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from encounters.effects.rows import Part, Row, Rows, Sent
from rules.adventure import questions
from rules.adventure.checks import MAX_CHECKS, Check
from rules.adventure.effects import MAX_EFFECTS, Effect
from rules.adventure.faults import table_faults, trigger_faults
from rules.adventure.names import Names
from rules.adventure.tables import MAX_BANDS, MAX_BONUSES, Band, Bonus, ThrowTable
from rules.adventure.triggers import SPOKEN, Trigger
from rules.adventure.words import as_sentence, bonus_words, effect_words, table_words, trigger_words
from rules.engine.fields import Pick, Values, options


class EffectsEditor(Rows[Any]):
    """A list of effects. `made` holds them once every one of `parts()` is valid."""

    noun, limit = "effect", MAX_EFFECTS

    def __init__(self, prefix: str, names: Names, data: Sent, effects: Sequence[Effect]) -> None:
        self.names = names
        super().__init__(prefix, data, effects)

    def make_row(self, key: int, prefix: str, old: Effect | None) -> Row[Any]:
        row = Row(key, Part(prefix, partial(questions.ask_effect, self.names, old), self.data))
        if row.part.made:
            row.words = as_sentence(effect_words(row.part.made, self.names, brief=True))
        return row


class ChecksEditor(Rows[Check]):
    """A trigger's checks."""

    noun, limit = "condition", MAX_CHECKS

    def __init__(self, names: Names, data: Sent, checks: Sequence[Check]) -> None:
        self.names = names
        super().__init__("checks", data, checks)

    def make_row(self, key: int, prefix: str, old: Check | None) -> Row[Check]:
        return Row(key, Part(prefix, partial(questions.ask_check, self.names, old), self.data))


class BonusesEditor(Rows[Bonus]):
    """A table's modifiers."""

    noun, limit = "modifier", MAX_BONUSES

    def __init__(self, names: Names, data: Sent, bonuses: Sequence[Bonus]) -> None:
        self.names = names
        super().__init__("bonuses", data, bonuses)

    def make_row(self, key: int, prefix: str, old: Bonus | None) -> Row[Bonus]:
        row = Row(key, Part(prefix, partial(questions.ask_bonus, self.names, old), self.data))
        if row.part.made:
            row.words = bonus_words(row.part.made, self.names.ruleset, self.names.rules)
        return row


class BandsEditor(Rows[Band]):
    """A table's bands, each with its effects."""

    noun, limit = "band", MAX_BANDS

    def __init__(self, names: Names, data: Sent, bands: Sequence[Band]) -> None:
        self.names = names
        super().__init__("bands", data, bands)

    def first_keys(self, stored: int) -> list[int]:
        return list(range(stored or 2))

    def make_row(self, key: int, prefix: str, old: Band | None) -> Row[Band]:
        row = Row(key, Part(prefix, partial(questions.ask_band, old), self.data))
        row.inner = EffectsEditor(f"{prefix}-effects", self.names, self.data, old.effects if old else ())
        if row.part.made:
            row.part.made = replace(row.part.made, effects=row.inner.made)
        return row


class Editor:
    """The base of a page's whole form."""

    def parts(self) -> Iterator[Part[Any]]:
        raise NotImplementedError

    def is_valid(self) -> bool:
        return not any(part.errors for part in self.parts())

    def forgive_blanks(self) -> None:
        for part in self.parts():
            part.forgive_blanks()


class TableEditor(Editor):
    """The form for a table. `homes` are the labels of what it can belong to, and `home` is the present one."""

    def __init__(self, names: Names, data: Sent, old: ThrowTable | None, homes: Mapping[str, str], home: str) -> None:
        self.head = Part("table", partial(questions.ask_table, old), data)
        self.home = Part("home", partial(_ask_home, homes, home), data)
        self.bonuses = BonusesEditor(names, data, old.bonuses if old else ())
        self.bands = BandsEditor(names, data, old.bands if old else ())
        self.made = self.head.made and replace(self.head.made, bonuses=self.bonuses.made, bands=self.bands.made)
        self.words = f"{table_words(self.made, names.ruleset, names.rules)}." if self.made else ""
        self.faults: list[str] = table_faults(self.made, names) if self.made and self.made.bands else []

    def parts(self) -> Iterator[Part[Any]]:
        yield self.head
        yield self.home
        yield from self.bonuses.parts()
        yield from self.bands.parts()


def _ask_home(homes: Mapping[str, str], home: str, values: Values) -> questions.Asking[str]:
    yield Pick("of", "Belongs to", home, options=options(homes))
    return str(values["of"])


class TriggerEditor(Editor):
    """The form for a trigger."""

    def __init__(self, names: Names, data: Sent, old: Trigger) -> None:
        self.when = Part("when", partial(questions.ask_when, names, old.when), data)
        self.rest = Part("trigger", partial(questions.ask_trigger, old), data)
        self.checks = ChecksEditor(names, data, old.checks)
        is_line = (self.when.made or old.when).kind in SPOKEN
        self.line = Part("line", partial(questions.ask_line, old), data) if is_line else None
        self.effects = (EffectsEditor if is_line else TriggerEffects)("effects", names, data, old.effects)
        self.made = None
        if self.when.made and self.rest.made:
            self.made = replace(self.rest.made, when=self.when.made, checks=self.checks.made, effects=self.effects.made)
            self.made = replace(self.made, line=self.line.made or "" if self.line else "")
        self.words = trigger_words(self.made, names) if self.made else ""
        self.faults: list[str] = trigger_faults(self.made, names) if self.made else []

    def parts(self) -> Iterator[Part[Any]]:
        yield self.when
        yield self.rest
        if self.line:
            yield self.line
        yield from self.checks.parts()
        yield from self.effects.parts()


class TriggerEffects(EffectsEditor):
    """A trigger's effects, which begin with a blank one."""

    def first_keys(self, stored: int) -> list[int]:
        return list(range(stored or 1))
