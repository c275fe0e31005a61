"""What a command would do, before it is thrown: the modifiers that apply and the exact odds."""

from msgspec import Struct

from campaigns.log.reading import ShownThrow, reader_of, show_detail
from campaigns.log.story import reads_all, sees, sentence
from campaigns.models import Member
from encounters.table import Table
from rules.actions import Action
from rules.dice.sources import NeedsDie, TypedDice
from rules.explain import Line, Throw, Verdict, percent
from rules.resolve import odds, resolve


class Chance(Struct, frozen=True):
    text: str
    percent: str
    exact: str
    share: str
    success: bool


class Outlook(Struct, frozen=True):
    summary: str
    needs_dice: bool
    working: list[ShownThrow] = []
    chances: list[Chance] = []
    hopeless: bool = False
    withheld: bool = False


def outlook(viewer: Member, table: Table, command: Action) -> Outlook:
    """Raises the refusal that the command would meet."""
    scene, cast, reader = table.scene_for(type(command)), table.cast(), reader_of(viewer)
    try:
        resolve(command, scene, TypedDice())
    except NeedsDie:
        pass
    else:
        return Outlook(command.summary(scene), needs_dice=False)
    if not command.throws:
        return Outlook(command.summary(scene), needs_dice=True)
    found = odds(command, scene)
    working = [
        shown
        for each in found.working
        if isinstance(each, Throw) and each.faces and each.modifiers and reads_all(reader, cast, each.gives_away)
        if viewer.is_referee or not each.secret
        if isinstance(shown := show_detail(each, cast, reader, mark_secrets=False), ShownThrow)
    ]
    named = all(sees(reader, cast, verdict.who) for verdict in found.chances if verdict.who)
    if not viewer.is_referee and (found.secret or not named or not reads_all(reader, cast, found.gives_away)):
        return Outlook(command.summary(scene), True, working, withheld=True)
    several = sum(found.chances.values()) > 1  # each figure has outcomes of its own
    subjects = list(dict.fromkeys(verdict.who for verdict in found.chances))
    ranked = sorted(
        found.chances.items(),
        key=lambda item: (subjects.index(item[0].who) if several else 0, not item[0].success, -item[1]),
    )
    chances = [
        Chance(
            sentence(verdict_line(verdict), cast, reader),
            percent(chance),
            str(chance),
            f"{float(chance):.4f}",
            verdict.success,
        )
        for verdict, chance in ranked
    ]
    return Outlook(command.summary(scene), True, working, chances, found.hopeless)


def verdict_line(verdict: Verdict) -> Line:
    return Line(verdict.text, {"who": verdict.who} if verdict.who else {})
