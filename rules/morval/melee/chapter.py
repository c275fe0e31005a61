from rules.morval.chapter import Chapter
from rules.morval.melee.actions import BreakOff, Engage, Equip, Fight, FirstAid, rounds_due

CHAPTER = Chapter(actions=(Fight, Engage, BreakOff, Equip, FirstAid), dues=(rounds_due,))
