from rules.morval.chapter import Chapter

CHAPTER = Chapter()
