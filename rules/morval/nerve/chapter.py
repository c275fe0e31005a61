"""The chapter on morale and terror: its actions, dues and upkeep."""

from rules.morval.chapter import Chapter
from rules.morval.nerve.monsters import FaceTerror, neuserk_due, terror_due
from rules.morval.nerve.morale import TestMorale, TooFarAway, morale_due, note_victories
from rules.morval.nerve.rout import (
    AnswerSurrender,
    Rally,
    compulsory_moves,
    rallies_due,
    run_down_morale,
    surrenders_due,
)
from rules.morval.nerve.terror import ease_fear

NERVE = Chapter(
    actions=(TestMorale, Rally, AnswerSurrender, TooFarAway, FaceTerror),
    dues=(rallies_due, terror_due, morale_due),
    prompts=(compulsory_moves, neuserk_due, surrenders_due),
    upkeep=(note_victories, run_down_morale, ease_fear),
)
