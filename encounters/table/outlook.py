"""What a command would do, before it is thrown: the modifiers that apply and the exact odds."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.reading import ShownThrow, reader_of, show_detail
from campaigns.models import Campaign, Member
from campaigns.web.fragments import digest
from encounters.play.due import due_for
from encounters.play.real_dice import wants_dice
from encounters.state.table import Table
from rules.engine.actions import Action, Due
from rules.engine.explain import Line, Throw, Verdict, count, percent
from rules.engine.resolve import Odds, odds
from rules.engine.scene import AnyScene
from rules.engine.secrecy import Cast, Part, Reader, reads_all, sees, sentence
from rules.recent import RecentCache
from rules.refusal import Refusal

Chances = dict[Verdict, Fraction]

_odds_cache = RecentCache(2000)  # an action leaves most of the other melees at its table as they were


class Chance(Struct, frozen=True):
    """One outcome, and how likely it is."""

    text: str
    percent: str
    exact: str  # as a fraction
    share: str  # as a decimal, for its bar
    success: bool


class Outlook(Struct, frozen=True):
    """What one viewer is shown of a command before it is thrown."""

    summary: str
    needs_dice: bool
    working: list[ShownThrow] = []
    chances: list[Chance] = []
    hopeless: bool = False
    withheld: bool = False  # the odds would give away something that the viewer cannot see
    guess: bool = False  # the chances are against a look-alike of a face-down card


def outlook_for(viewer: Member, table: Table, command: Action) -> Outlook:
    """Work out what the viewer may know of a command beforehand. Raise the refusal that it would meet."""
    scene, cast, reader = table.scene_for(type(command)), table.shown_cast, reader_of(viewer)
    if not wants_dice(viewer, table, command):
        return Outlook(command.summary(scene), needs_dice=False)
    if not command.throws:
        return Outlook(command.summary(scene), needs_dice=True)
    found = odds_for(table.campaign, command, scene)
    working = _show_working(found, cast, reader)
    known, is_guess = odds_known_to(viewer, table, command, scene, found)
    if known is None:
        return Outlook(command.summary(scene), needs_dice=True, working=working, withheld=True)
    chances, hopeless = show_chances(known.chances, cast, reader), known.hopeless and not is_guess
    return Outlook(command.summary(scene), True, working, chances, hopeless, guess=is_guess)


def due_outlook(viewer: Member, table: Table, key: str) -> tuple[Due, Outlook]:
    """Return an item that the viewer may settle, with the outlook of its first choice."""
    due = next((each for each in due_for(viewer, table) if each.key == key and each.choices), None)
    if due is None:
        raise Refusal("That is no longer due.")
    return due, outlook_for(viewer, table, due.choices[0].command)


def odds_known_to(
    viewer: Member, table: Table, command: Action, scene: AnyScene, exact: Odds
) -> tuple[Odds | None, bool]:
    """Return the exact odds if the viewer may know them, else a guess or None, and whether it is a guess.

    A guess is worked out on a scene that holds only what the viewer can tell, so it cannot rest on a hidden number.
    """
    cast, reader = table.shown_cast, reader_of(viewer)
    if _can_know(exact, cast, reader):
        return exact, False
    figures, guessed = {}, set()
    for figure in scene.figures.values():
        if reads_all(reader, cast, [figure.id]):
            figures[figure.id] = figure
        elif sees(reader, cast, figure.id) and (alike := table.look_alike(figure)):
            figures[figure.id] = alike
            guessed.add(figure.id)
    try:
        guess = odds_for(table.campaign, command, replace(scene, figures=figures))
    except Refusal:
        return None, False
    if guess.gives_away & guessed and _can_know(replace(guess, gives_away=guess.gives_away - guessed), cast, reader):
        return guess, True
    return None, False


def odds_for(campaign: Campaign, command: Action, scene: AnyScene) -> Odds:
    """Return the command's odds, cached if it says which figures they depend on.

    They are worked out from just what the cache's key holds, so that they cannot be stale.
    """
    if (involved := command.decided_among(scene)) is None:
        return odds(command, scene)
    scene = replace(scene, figures={key: each for key, each in scene.figures.items() if key in involved})
    rest = replace(scene, rules=None, board=None)
    board = scene.board and scene.board.digest
    key = digest((campaign.ruleset_key, campaign.house_rules, command.key, command, rest, board))
    return _odds_cache(key, lambda: odds(command, scene))


def _show_working(found: Odds, cast: Cast, reader: Reader) -> list[ShownThrow]:
    """Show the modifiers of each throw that the reader may see."""
    throws = [step for step in found.working if isinstance(step, Throw)]
    certain = takewhile(lambda throw: not throw.faces, throws)  # a later step with no dice rests on what fell
    with_dice = [throw for throw in throws if throw.faces]
    working = []
    for throw in (*certain, *with_dice):
        if throw.secret and not reader.is_referee:
            continue
        if throw.modifiers and reads_all(reader, cast, throw.gives_away):
            shown = show_detail(throw, cast, reader, mark_secrets=False)
            if isinstance(shown, ShownThrow):
                working.append(shown)
    return working


def _can_know(found: Odds, cast: Cast, reader: Reader) -> bool:
    """Return whether the odds betray no secret, hidden figure or face-down card to the reader."""
    if reader.is_referee:
        return True
    sees_everyone = all(sees(reader, cast, verdict.who) for verdict in found.chances if verdict.who)
    return not found.secret and sees_everyone and reads_all(reader, cast, found.gives_away)


def show_chances(chances: Chances, cast: Cast, reader: Reader) -> list[Chance]:
    """List the outcomes with successes first, and the likelier first among those."""
    shown = []
    for group_names, outcomes in _group_by_odds(chances, cast):
        for verdict, chance in sorted(outcomes.items(), key=lambda item: (not item[0].success, -item[1])):
            text = sentence(verdict_line(verdict), {**cast, **group_names}, reader)
            shown.append(Chance(text, percent(chance), str(chance), f"{float(chance):.4f}", verdict.success))
    return shown


def _group_by_odds(chances: Chances, cast: Cast) -> Iterator[tuple[dict[str, Part], Chances]]:
    """Where one throw gives each figure an outcome of its own, yield those with the same odds once.

    With the odds comes a stand-in for the first such figure's part in the cast, renamed for the whole group.
    """
    if sum(chances.values()) <= 1:
        yield {}, chances
        return
    by_figure: defaultdict[str | None, Chances] = defaultdict(dict)
    for verdict, chance in chances.items():
        by_figure[verdict.who][verdict] = chance
    alike: defaultdict[object, list[str | None]] = defaultdict(list)
    for who, outcomes in by_figure.items():
        alike[frozenset((verdict.text, chance) for verdict, chance in outcomes.items())].append(who)
    for first, *others in alike.values():
        names = {}
        if first and others:
            name = f"each of {cast[first].name} and {count(len(others), 'other')}"
            names[first] = replace(cast[first], name=name)
        yield names, by_figure[first]


def verdict_line(verdict: Verdict) -> Line:
    """Return the verdict as a line, which can then be worded for a reader."""
    return Line(verdict.text, {"who": verdict.who} if verdict.who else {})
