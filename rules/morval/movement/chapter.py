"""The chapter on movement: its actions."""

from rules.morval.chapter import Chapter
from rules.morval.movement.actions import Move, Rest, Toil
from rules.morval.senses import SENSES, Notice

MOVEMENT = Chapter(actions=(Move, Rest, Toil, Notice), dues=(SENSES.dues,))
