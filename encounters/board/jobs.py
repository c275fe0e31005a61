"""Making a board from an uploaded file. Its picture must be decoded, so this runs on the queue."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from uuid import UUID

from django.urls import reverse

from campaigns.jobs.services import Result, Work, job
from campaigns.not_found import NotFound
from campaigns.pictures.cutting import cut_map
from campaigns.pictures.services import store_picture
from encounters.access import access_encounter
from encounters.board import laying
from encounters.board.map_files import board_from, contents_of
from encounters.state.table import Table
from rules.board.state import Board
from rules.board.uvtt import is_uvtt, read_uvtt
from rules.refusal import Refusal

REPLACE, KEEP = "replace", "keep"  # what is to become of the board's drawings


@job("pictures")
def lay_map(
    work: Work, encounter_id: str, width: float | None, name: str = "", drawings: str = "", at_table: bool = False
) -> Result:
    """Lay the board from a Universal VTT file or a plain picture. `width` is only for a picture."""
    member, campaign = work.member, work.member.campaign
    encounter = access_encounter(member, UUID(encounter_id))
    editor = reverse("board", args=[campaign.pk, encounter.pk])
    board: Board | None = None
    with work.upload() as file:
        if is_uvtt(name, file.read(100)):
            file.seek(0)
            read, picture = read_uvtt(file.read(), name)
            if not drawings:
                laying.refuse_to_replace(Table(encounter).board)  # before the picture is cut for nothing
            if drawings != KEEP:
                board = board_from(read, campaign.ruleset.board, campaign.rules)
            elif not picture:
                raise Refusal("That file has no picture, and you chose to take only its picture.")
            file.seek(0)
            file.truncate(file.write(picture))  # it takes the file's place, so that it need not stay in memory
            del picture
        with _stored_map(work, file, optional=board is not None) as picture_id:
            if board:
                laying.lay_from_file(member, work.key, encounter.pk, board, picture_id, may_replace=drawings == REPLACE)
            else:
                laying.lay(member, work.key, encounter.pk, width, None, picture_id, clear=drawings == REPLACE)
    if board:
        message = f"The map is laid: {read.width:g}″ × {read.height:g}″, with {contents_of(read)}."
        return Result(url=encounter.get_absolute_url() if at_table else editor, message=message)
    if width is None and drawings != KEEP:
        return Result(url=f"{editor}?scale")  # which opens with the tool for setting it
    return Result(url=encounter.get_absolute_url() if at_table else editor)


@contextmanager
def _stored_map(work: Work, file: IO[bytes], *, optional: bool) -> Iterator[UUID | None]:
    """Cut and store a picture, and delete it again if the block is refused.

    The campaign is not locked meanwhile. The picture's id is the job's key, so a second attempt finds it.
    """
    if optional and not file.tell():
        yield None
        return
    pictures = work.member.campaign.pictures.filter(pk=work.key)
    if not pictures.exists():
        file.seek(0)
        store_picture(work.member.campaign, cut_map(file), work.key)
    try:
        yield work.key
    except (Refusal, NotFound):
        pictures.delete()
        raise
