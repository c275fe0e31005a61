"""One throw on a table: its modifiers, its dice and the band that comes of it."""

from collections.abc import Collection, Hashable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.adventure.figures import living
from rules.adventure.judging import passes
from rules.adventure.tables import Band, Bonus, ThrowTable
from rules.adventure.words import check_words
from rules.dice.sources import Tally
from rules.engine.explain import Modifier, Verdict, count
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.ruleset import RuleSet
from rules.text.folding import name_key

MAX_VERDICT = 80  # characters of a band's text that its odds show


class TableThrow(Struct, frozen=True, kw_only=True):
    """A table, and the circumstances in which it is thrown on once."""

    ruleset: RuleSet
    table: ThrowTable
    throwers: Sequence[AnyFigure]
    party: Sequence[str]  # those who are there
    ticked: Collection[int] = ()  # the places of the table's modifiers that the referee ticked
    free: Sequence[Modifier] = ()
    depth: int = 0  # the number of tables whose bands led to it
    with_odds: Collection[int] = ()  # the bands whose odds go on to those of a further table

    def make(self, play: AnyPlay) -> Band | None:
        """Throw, settle and say the result. Return its band, or None if the table has none for the total."""
        table, modifiers = self.table, [*self._modifiers(play.scene), *self.free]
        added = sum(each.value for each in modifiers)

        def fold(so_far: int, index: int, value: int) -> Hashable:
            return table.band_at(so_far + value + added) if index == table.count - 1 else so_far + value

        die = replace(self.ruleset.play.die(table.sides), purpose=table.name, by=self._by, secret=table.secret)
        faces = play.roll_all([die] * table.count, Tally(0, fold))
        read = [each.id for bonus in table.bonuses if bonus.kind == "card" for each in self._cards(play.scene, bonus)]
        cause = self.throwers[0].id if self.throwers else ""
        total = play.show(
            table.name, self._by, faces, *modifiers, against=read, unnoticed=table.secret, caused_by=cause
        )
        thrown = table.band_at(total)
        indexes = [*range(len(table.bands)), None]
        verdict = play.settle(self._verdict(thrown), lambda: map(self._verdict, indexes), more=thrown in self.with_odds)
        index = next(each for each in indexes if self._key(each) == verdict.key)
        band = None if index is None else table.bands[index]
        self._say(play, band, total, cause)
        return band

    @property
    def _by(self) -> str | None:
        """Whose die it is: the one figure's that throws, or else its side's."""
        if not self.throwers:
            return None
        return self.throwers[0].id if len(self.throwers) == 1 else self.throwers[0].side

    def _key(self, index: int | None) -> str:
        return f"band {self.depth} {index}"

    def _verdict(self, index: int | None) -> Verdict:
        if index is None:
            text = "a total that has no band"
        else:
            band = self.table.bands[index]
            brief = band.text if len(band.text) <= MAX_VERDICT else f"{band.text[:MAX_VERDICT]}…"
            text = f"{band.totals}: {brief}" if brief else band.totals
        if self.depth:
            text = f"then on {self.table.name}, {text}"
        text = text.replace("{", "{{").replace("}", "}}")
        if self.table.for_each:
            return Verdict(self._key(index), "{who}, " + text, self._by, success=True)
        return Verdict(self._key(index), text, success=True)

    def _say(self, play: AnyPlay, band: Band | None, total: int, cause: str) -> None:
        table, who = self.table, {"who": self.throwers[0]} if len(self.throwers) == 1 else {}
        text = "{who} throws on {table}" if who else "A throw on {table}"
        result = band.text if band else "nothing comes of it"
        text += ": {result}" if result else ""
        play.say(text, table=table.name, result=result, unnoticed=table.secret, caused_by=cause, **who)
        if band is None:
            play.say("{table} has no band for {total}", table=table.name, total=total, unnoticed=True, minor=True)

    def _modifiers(self, scene: AnyScene) -> Iterator[Modifier]:
        for index, bonus in enumerate(self.table.bonuses):
            times, label = self._count(scene, index, bonus)
            if times:
                yield Modifier(bonus.label or label, times * bonus.value)
        if len(self.throwers) == 1:
            yield from self.ruleset.effects.table_modifiers(self.throwers[0], scene.rules)

    def _count(self, scene: AnyScene, index: int, bonus: Bonus) -> tuple[int, str]:
        """Return how many times a modifier counts, and what to call it if it has no label."""
        present, thrower_ids = living(self.ruleset, scene, self.party), [each.id for each in self.throwers]
        match bonus.kind:
            case "fixed":
                return 1, "modifier"
            case "ticked":
                return int(index in self.ticked), "modifier"
            case "member":
                return len(present), f"{len(present)} of the party"
            case "helper":
                helpers = self._helpers(scene, present)
                return helpers, count(helpers, "helper")
            case "card":
                numbers = [card_number(self.ruleset, scene, each, bonus.number) for each in self._cards(scene, bonus)]
                return (min if bonus.whose == "worst" else max)(numbers, default=0), bonus.number
            case "if" if bonus.check and passes(bonus.check, self.ruleset, scene, thrower_ids, self.party):
                check = bonus.check
                condition = self.ruleset.effects.conditions(scene.rules).get(check.name)
                is_secret = check.kind == "flag" or (check.kind == "condition" and condition and condition.secret)
                return 1, "circumstances" if is_secret else check_words(check, self.ruleset, scene.rules)
        return 0, ""

    def _helpers(self, scene: AnyScene, present: Sequence[AnyFigure]) -> int:
        """Count those who are there and able to act, besides the first thrower."""
        first, gate = self.throwers[0].id if self.throwers else "", self.ruleset.play.gate
        return sum(each.id != first and not gate.is_visibly_helpless(each, scene.rules) for each in present)

    def _cards(self, scene: AnyScene, bonus: Bonus) -> Sequence[AnyFigure]:
        """Return the figures whose cards a modifier reads."""
        return self.throwers[:1] if bonus.whose == "actor" else living(self.ruleset, scene, self.party)


def card_number(ruleset: RuleSet, scene: AnyScene, figure: AnyFigure, name: str) -> int:
    """Return a number on a figure's card by its name, or 0 if the card has no such number."""
    numbers = ruleset.cards.numbers(figure.card, scene.rules)
    return next((value for key, value in numbers.items() if name_key(key) == name_key(name)), 0)
