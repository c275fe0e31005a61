"""From what the rules decided to what the log records."""

from campaigns.log.recording import Outcome
from campaigns.log.story import telling
from characters.belongings.store import kit_changes
from encounters.draft import Draft
from encounters.numbering import give_number
from encounters.table import Table
from rules.actions import Action, FigureAction
from rules.play import AnyPlay


def outcome_of(
    table: Table, command: Action, play: AnyPlay, *, secret: bool = False, lot: str = "", draft: Draft | None = None
) -> Outcome:
    draft, after, encounter = draft or Draft(), play.scene, table.encounter
    move, rows = encounter.move, table.figures
    actor = table.scene.figures.get(command.actor) if isinstance(command, FigureAction) else None
    unknown = secret or command.secret or (actor and actor.hidden and not actor.played)
    for figure_id in play.touched:
        figure, row = after[figure_id], rows.get(figure_id)
        character = row.character if row else table.bystanders[figure_id]
        had = character.read_kit()
        status = figure.status
        if unknown and row and not figure.hidden:
            status = table.ruleset.kept_secret(table.scene[figure_id].status, status, after.rules)
        draft.rewrite(character, "status", status)
        if figure.card != character.read_card(table.campaign):
            draft.rewrite(character, "card", figure.card)
        draft.add(*kit_changes(figure_id, {item: count - had.get(item, 0) for item, count in figure.kit.items()}))
        if row:
            draft.rewrite(row, "stance", figure.stance)
            draft.set(row, at=figure.at)
            if table.scene[figure_id].hidden and not figure.hidden:
                draft.set(row, hidden=False, veiled=False)
                give_number(draft, encounter, row)
    for side_id, side in after.sides.items():
        draft.rewrite(table.sides[side_id], "state", side.state)
    draft.rewrite(encounter, "ground", after.ground)
    if after.board:
        draft.rewrite(encounter, "board", after.board)
    draft.set(encounter, move=after.move)
    draft.set(table.campaign, hour=after.hour)
    assert play.headline, f"{command.key} told nothing"
    story = telling([play.headline, *play.details], table.cast(), command.rule)
    data = {"command": command, "faces": play.faces, "rulings": play.rulings, "secret": secret}
    if lot:
        data["lot"] = lot
    story = story.secret() if secret or command.secret else story
    return Outcome(command.key, story, draft.changes, encounter.pk, move, chained=True, data=data)
