from rules.morval.chapter import Chapter
from rules.morval.dealings.influence import Charm, Coerce, Distract
from rules.morval.dealings.trials import FaceWeakness, PlainThrow, UseSkill

CHAPTER = Chapter(actions=(Charm, Distract, Coerce, UseSkill, FaceWeakness, PlainThrow))
