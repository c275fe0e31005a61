"""The form for a throw on a table or the firing of a trigger: who is there, which modifiers are ticked, and how."""

from collections.abc import Iterator

from django.utils.datastructures import MultiValueDict
from msgspec.structs import replace

from campaigns.web.questions import Questions
from encounters.effects.rows import Sent
from encounters.play.orders import MORE, SECRECY_HELP, Order
from encounters.state.table import Table
from rules.adventure.figures import living, party_of
from rules.adventure.happening import Happen
from rules.engine.explain import signed
from rules.engine.fields import Field, Number, Pick, Picks, Text, Toggle, Values, options


class ThrowForm(Questions):
    """Asks how a command is to differ from its defaults. With no data, `order` is the command as it stands."""

    def __init__(self, table: Table, command: Happen, data: Sent) -> None:
        self.table, self.command = table, command
        self.asks_who = not (command.firing and command.firing.id)  # one that is due has its own figures
        super().__init__(self._ask, data or MultiValueDict(), follow=False, chips=True)
        if self.values["bonus"] and not self.values["reason"]:
            self.add_error("reason", "Say what the modifier is for.")

    def _ask(self, values: Values) -> Iterator[Field]:
        scene, setting = self.table.scene, self.command.setting
        if self.asks_who:
            names = {each.id: each.name for each in living(self.table.ruleset, scene, scene.figures)}
            party = {key: names[key] for key in party_of(scene) if key in names}
            yield Picks("there", "Who is there", setting.actors, required=False, options=options(party))
            throwers = {"": "All who are there", **party, **names}
            yield Pick("actor", "For whom", "", required=False, options=options(throwers))
        ticks = {
            f"{table_id} {index}": f"{bonus.label or 'modifier'} {signed(bonus.value)}"
            for table_id, table in setting.tables.items()
            for index, bonus in enumerate(table.bonuses)
            if bonus.kind == "ticked"
        }
        if ticks:
            yield Picks("ticked", "Circumstances", (), required=False, options=options(ticks))
        yield Number("bonus", "Free modifier", section=MORE, required=False, low=-99, high=99)
        yield Text("reason", "Reason for it", "", section=MORE, required=False, limit=60)
        yield Toggle("in_secret", "Keep it from the players", False, SECRECY_HELP, section=MORE)

    def order(self, *, typed: bool = False) -> Order:
        """Return the order that the answers make. Call it on a valid form."""
        values, setting = self.values, self.command.setting
        if self.asks_who:
            there = tuple(values["there"])
            actors = (values["actor"],) if values["actor"] else there
            setting = replace(setting, actors=actors, party=there, party_is_whole=self.table.between_fights)
        ticked: dict[str, tuple[int, ...]] = {}
        for table_id, index in map(str.split, values.get("ticked", ())):
            ticked[table_id] = (*ticked.get(table_id, ()), int(index))
        setting = replace(setting, ticked=ticked)
        command = replace(self.command, setting=setting, bonus=values["bonus"] or 0, reason=values["reason"])
        return Order(command, secret=values["in_secret"], typed=typed)
