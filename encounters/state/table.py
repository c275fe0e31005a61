"""An encounter as it stands: the scene that the rules read, and what they call for."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.utils.functional import cached_property
from msgspec.structs import replace

from campaigns.models import Member
from campaigns.not_found import NotFound
from characters.models import Character
from characters.showing import as_figure
from encounters.access import access_encounter
from encounters.models import UnfinishedMove, UnfinishedThrow
from encounters.state import loading
from encounters.state.scripts import names_at, script_of
from encounters.state.seeing import SeenRows
from rules.adventure.danger import is_in_danger
from rules.engine.actions import Action, Due
from rules.engine.scene import AnyFigure, AnyScene


class Table(SeenRows):
    """An encounter loaded into memory. `rows.py` loads it, `seeing.py` adds who sees what, and this makes the scene."""

    @classmethod
    def of(cls, viewer: Member, encounter_id: UUID) -> "Table":
        """Load an encounter, or raise `NotFound` if the viewer may not see it."""
        return cls(access_encounter(viewer, encounter_id))

    @classmethod
    def of_fight(cls, viewer: Member, encounter_id: UUID) -> "Table":
        """Load an encounter other than the standing table, which has no preparation, board or rehearsals."""
        table = cls.of(viewer, encounter_id)
        if table.between_fights:
            raise NotFound
        return table

    def read_again(self, figure_ids: Collection[str]) -> None:
        super().read_again(figure_ids)
        for name in ("scene", "due", "_scene_with_everyone"):
            vars(self).pop(name, None)

    @cached_property
    def scene(self) -> AnyScene:
        """The frozen state that the rules read. It is cached until `read_again`."""
        scene, encounter = self._scene_of(self._figures_as_shown()), self.encounter
        may_be_at_ease = encounter.adventure_id and encounter.under_way and not encounter.moves_counted
        if may_be_at_ease and not is_in_danger(self.ruleset, scene):
            scene = replace(scene, in_encounter=False)
        return self.ruleset.play.mend(scene)

    @property
    def at_ease(self) -> bool:
        """Whether this is a board of an adventure with no danger on it, where all are as free as between fights."""
        return self.encounter.adventure_id is not None and not self.scene.in_encounter

    @cached_property
    def due(self) -> Sequence[Due]:
        """All that the rules now call for, whoever may know of it."""
        return self._with_waiting_triggers(self.ruleset.play.dues(self.scene))

    def routine_due(self) -> list[Due]:
        """Return those of `due` that need nobody's choice."""
        rules = self.ruleset.play
        due = self._with_waiting_triggers((rules.routine_dues or rules.dues)(self.scene))
        return [each for each in due if each.routine and each.choices]

    def _with_waiting_triggers(self, due: Sequence[Due]) -> Sequence[Due]:
        if self.scene.progress.waiting:
            return [*script_of(self).dues(self.scene, names_at(self)), *due]
        return due

    @cached_property
    def unfinished_throws(self) -> list[UnfinishedThrow]:
        return loading.unfinished_throws(self.encounter.pk)

    @cached_property
    def unfinished_moves(self) -> list[UnfinishedMove]:
        return loading.unfinished_moves(self.encounter.pk)

    def look_alike(self, figure: AnyFigure) -> AnyFigure | None:
        """Return the rule set's typical figure of the same looks. It is cached for every viewer of the table."""
        return self.cache(("look-alike", figure.id), lambda: self.ruleset.play.look_alike(figure, self.campaign.rules))

    def scene_for(self, action: type[Action]) -> AnyScene:
        """Return the scene that an action is resolved on, with the whole campaign in it if the action needs that."""
        return self._scene_with_everyone if action.everyone else self.scene

    @cached_property
    def _scene_with_everyone(self) -> AnyScene:
        """The scene with the bystanders, for what touches the whole campaign, such as passing hours."""
        self.load_others()
        away = [row.character for each, row in self.rows.items() if each not in self.scene.figures]
        self.bystanders = {
            str(each.pk): each
            for each in sorted([*self.others, *away], key=lambda each: each.created_at)
            if each.engaged_in or (each.role == Character.Role.CHARACTER and not each.archived)
        }
        figures = {
            character_id: as_figure(self.campaign, character, hidden=not character.is_public)
            for character_id, character in self.bystanders.items()
        }
        return replace(self.scene, figures={**self.scene.figures, **figures})
