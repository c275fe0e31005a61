"""From what the rules decided to what the log records."""

from collections.abc import Mapping

from msgspec.structs import replace

from campaigns.log.kinds import EntryKind, LogFilter, kind_named
from campaigns.log.recording import Outcome
from campaigns.log.story import Voice, story_from
from campaigns.log.undoing import BATCH_KEY
from campaigns.models import Member
from characters.goods.store import kit_changes
from encounters.models import Figure
from encounters.play.consent import RELIED_ON, check_consent
from encounters.play.cues import cues_of
from encounters.play.errands import Errands
from encounters.play.gains import hold_gains
from encounters.state.draft import Draft
from encounters.state.progress import set_progress
from encounters.state.table import Table
from encounters.state.witnessing import Witness
from rules.adventure.happening import Happen
from rules.engine import secrecy
from rules.engine.actions import Action, FigureAction
from rules.engine.play import AnyPlay

HAPPEN_ENTRY = EntryKind(Happen.key, LogFilter.EFFECTS)
EVENTS_KEY = "events"  # in an entry's data: what its action reported for triggers


def outcome_of(
    table: Table,
    command: Action,
    play: AnyPlay,
    *,
    secret: bool = False,
    batch: str = "",
    draft: Draft | None = None,
    by_referee: bool = False,
    by: Member | None = None,
) -> Outcome:
    """Turn a finished play into the changes, story and data of an entry.

    `batch` is shared by the entries that one Undo takes back, and `draft` holds any changes that the caller has already
    made. Unless it is `by_referee`, what the action gains from nowhere is held for approval, if there is a
    referee to give it. By post, it raises `Held` if it threw for any player other than `by` who is not done.
    """
    relied_on = check_consent(table, command, play, by)
    draft = draft or Draft()
    if not (by_referee or table.encounter.unrefereed):
        draft.add(*hold_gains(table, command, play))
    after, encounter = play.scene, table.encounter
    move, rows = encounter.move, table.figures
    actor = command.actor if isinstance(command, FigureAction) else None
    in_secret = secret or command.secret
    before = table.shown_sight
    _bring_into_view(draft, table, rows, play, actor)
    for figure_id in rows.keys() & play.touched.keys():
        draft.set(rows[figure_id], at=after[figure_id].at)
        if after[figure_id].concealed and not play.start[figure_id].concealed:
            draft.set(rows[figure_id], hidden=True, veiled=False, given_away=False)
    if after.board:
        draft.set_board(table, after.board)
    witness = Witness(table, draft, before, after, play.trails, actor)
    cast = witness.cast([actor] if actor else [])
    if secrecy.goes_unseen(cast, actor, in_secret=in_secret):
        after = table.ruleset.play.unexplained(table.scene_for(type(command)), after)

    for figure_id in play.touched:
        figure, row = after[figure_id], rows.get(figure_id)
        character = row.character if row else table.bystanders[figure_id]
        had = character.read_kit()
        status = figure.status
        if row and secrecy.takes_unawares(cast, actor, table.seat(row), in_secret=in_secret):
            status = table.ruleset.play.kept_secret(table.scene[figure_id].status, status, after.rules)
        draft.rewrite(character, "status", status)
        if figure.card != character.read_card(table.campaign):
            draft.rewrite(character, "card", figure.card)
        draft.add(*kit_changes(figure_id, {item: count - had.get(item, 0) for item, count in figure.kit.items()}))
        if row:
            draft.rewrite(row, "stance", figure.stance)
    for figure_id in play.minded:
        if figure_id in rows:
            draft.rewrite(rows[figure_id], "mind", after[figure_id].mind)
            if after[figure_id].brief != play.start[figure_id].brief:
                draft.rewrite(rows[figure_id], "brief", after[figure_id].brief)
    for side_id, side in after.sides.items():
        draft.rewrite(table.sides[side_id], "state", side.state)
    draft.rewrite(encounter, "ground", after.ground)
    draft.set(encounter, move=after.move)
    draft.set(table.campaign, hour=after.hour)
    if after.progress != play.start.progress:
        set_progress(draft, encounter, after.progress)
    errands = Errands(table, play, secret=secrecy.goes_unseen(cast, actor, in_secret=in_secret))
    draft.add(*errands.changes)

    assert play.headline, f"{command.key} told nothing"
    told = [play.headline, *play.details]
    mentioned = {each for line in told for each in secrecy.mentioned_in(line)}
    cast |= witness.cast(mentioned) | errands.cast
    lines, cast = secrecy.as_recorded(told, actor, cast, witness, str(encounter.pk))
    story = replace(story_from(lines, cast, command.rule), cues=cues_of(table, command, play, witness))
    if isinstance(command, Happen) and command.line and command.speaker in rows and table.portrait_of(command.speaker):
        story = replace(story, voice=Voice(figure=command.speaker))
    data = {"command": command, "faces": play.faces, "rulings": play.rulings, "secret": secret}
    data |= errands.data
    if relied_on:
        data[RELIED_ON] = relied_on
    if play.events:
        data[EVENTS_KEY] = play.events
    observed = witness.observed()
    if batch:
        data[BATCH_KEY] = batch
    if in_secret:
        story = story.secret()
    if seen := witness.announcements(cast):  # which nobody can keep secret
        story = replace(story, lines=(*story.lines, *seen), cast=story_from([*story.lines, *seen], cast).cast)
    return Outcome(
        kind_named(command.key, table.ruleset),
        story,
        draft.changes,
        encounter.pk,
        move,
        chained=True,
        data=data,
        observed=observed,
    )


def _bring_into_view(draft: Draft, table: Table, rows: Mapping[str, Figure], play: AnyPlay, actor: str | None) -> None:
    """Stop hiding each figure that the play has given away.

    On a board without sight, one that has to do with a figure in view is also shown through any paint.
    """
    scene, board = table.scene, table.board
    in_view = any(not scene[each].hidden for each in rows.keys() & {actor, *play.touched})
    for figure_id in play.touched:
        row = rows.get(figure_id)
        if row and scene[figure_id].hidden and not play[figure_id].hidden:
            draft.set(row, hidden=False, veiled=False)
            if in_view and board.laid and not board.sight and row.at and board.is_unrevealed(row.at):
                draft.set(row, given_away=True)
