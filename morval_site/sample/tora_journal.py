"""Tora, Hawkeye's setting in Dangerous Ideas #5, retold as journal pages. The last three pages are our own."""

from campaigns.journal.models import Kind
from campaigns.journal.services import Version

PLACES = {
    "Merrh": "A hollow world, somewhat bigger than Earth, with one sun and five moons. Heka runs through all of it, "
    "so metaphysics counts for more than physics, as [[The Scientists]] found. [[Tora]] is one of its continents.",
    "Tora": "A continent of [[Merrh]]. It is the year 502 of the New Age, and the story begins in the west. For how "
    "things came to this, see [[A timeline of Tora]].\n\n"
    "- **Realms:** [[Cordmarre]], [[Anthur, Eretria and Anduras]], [[Sylvanos]], [[The Koran empire]] and the "
    "city-state of [[Minas Torath]]\n"
    "- **Wild and far places:** [[The Jhenta]], [[The Grey Lords]], [[The Farad]], [[The Eastern Lands]] and "
    "[[The three fortresses]]\n"
    "- **Peoples:** [[The Telar]], [[The Sylvanor]], [[The Mithak]], [[The Faradhi]] and [[The K'Tallan]]\n"
    "- **Orders:** [[The Realm Knights]] and [[The Sorceryn]]",
    "Minas Torath": "A city-state, and much the biggest city of [[Tora]]. Its Councils are [[Hawkeye Ravenlord]] and "
    "[[Shentyr Starwind]]; [[Leodon]] and [[Dell]] live here too. Our story starts in [[Anvil Lane]].",
    "Cordmarre": "The foremost of the new nations. [[Kor Tauron]] did away with its last king. [[Gerran Talorsblade]] "
    "took the empty throne of Shiva and rebuilt the land, and the New Age is counted from then.",
    "Anthur, Eretria and Anduras": "Three countries that rose with the New Age. Each gave high office to one of the "
    "companions of [[Gerran Talorsblade]].",
    "Sylvanos": "Home of [[The Sylvanor]], and the one land known to have kept [[Kor Tauron]] out.",
    "The Koran empire": "From small beginnings in the far east it spread over nearly all the south-eastern third of "
    "[[Tora]], outgrowing [[Cordmarre]]. Now it is idle and falling apart. City-states keep breaking away, and a few "
    "escape [[The K'Tallan]].",
    "The three fortresses": "Of the many strongholds of [[Kor Tauron]], he ruled from three.\n\n"
    "1. Almost a town, on a butte in [[The Jhenta]]. It still stands, and is said to be empty.\n"
    "2. Halls far beneath [[The Grey Lords]], never found.\n"
    "3. A city that floated over [[The Farad]], until he was taken there and it fell.",
    "The Jhenta": "Where the first of [[The three fortresses]] stands on its butte.",
    "The Grey Lords": "Somewhere under them is the second of [[The three fortresses]]. [[The Mithak]] may know where.",
    "The Farad": "The desert of [[The Faradhi]]. Its sands closed over the last of [[The three fortresses]].",
    "The Eastern Lands": "Far from here, and the source of the talk about [[The rumoured child]].",
    "Phaeree": "Another world. Since [[Kor Tauron]] all but escaped, Doors and Gates seem to have opened between it "
    "and [[Merrh]]. Its creatures come through, and adventurers have multiplied to meet them.",
}
PEOPLE = {
    "Kor Tauron": "The demonic overlord who held [[Tora]] for more than a thousand years, with legions of monsters and "
    "with [[The Telar]]. Nobody learnt what he was. He was captured in the last of [[The three fortresses]], and "
    "where he was put is not told. In 500 he got out, and [[Hawkeye Ravenlord]] and three others caught him again.",
    "Gerran Talorsblade": "One of the four who took [[Kor Tauron]]. He restored [[Cordmarre]] and founded "
    "[[The Realm Knights]].",
    "Hawkeye Ravenlord": "While still a novice of [[The Realm Knights]], he led [[Shentyr Starwind]], [[Leodon]] and "
    "[[Dell]] against [[Kor Tauron]]. Now a Council of [[Minas Torath]].",
    "Shentyr Starwind": "The one woman on record among [[The Sorceryn]]. She helped to retake [[Kor Tauron]], and is a "
    "Council of [[Minas Torath]] beside [[Hawkeye Ravenlord]].",
    "Leodon": "She went against [[Kor Tauron]] as a priestess of [[Auroran]], and is now a High Priestess in "
    "[[Minas Torath]].",
    "Dell": "The thief among the companions of [[Hawkeye Ravenlord]], with more courage than sense. He is rich these "
    "days, and calls himself a merchant.",
    "Auroran": "The deity whom [[Leodon]] serves in [[Minas Torath]].",
    "The rumoured child": "They say that a child of [[Kor Tauron]] has been born in [[The Eastern Lands]]. Nobody "
    "knows, and the mighty are uneasy.",
}
GROUPS = {
    "The Telar": "The people of [[Kor Tauron]], who lorded it cruelly over everyone else in return for their oaths. "
    "Those in the floating city are thought to have died when it fell into [[The Farad]].",
    "The Sylvanor": "The people of [[Sylvanos]], who could hold [[Kor Tauron]] off but not bring him down.",
    "The Mithak": "If anyone has found the fortress under [[The Grey Lords]], they have, and they keep it quiet.",
    "The Faradhi": "The people of [[The Farad]], in whose tales the fallen city still turns up.",
    "The K'Tallan": "Barbarians, and the real masters of [[The Koran empire]].",
    "The Realm Knights": "The order that [[Gerran Talorsblade]] founded against evil and lawlessness. "
    "[[Hawkeye Ravenlord]] is the best known of them today.",
    "The Sorceryn": "All of them on record are men, except [[Shentyr Starwind]].",
    "The Scientists": "Centuries ago they declared that [[Merrh]] has fixed laws and that "
    "magick is a lie. Two minor magicians and general laughter put an end to it.",
}
TIMELINE = """\
| When | What |
|---|---|
| The Black Age | For over a thousand years [[Kor Tauron]] and [[The Telar]] rule. Only [[Sylvanos]] holds out |
| Its end | Four adventurers capture him in his floating city, which falls into [[The Farad]] |
| The New Age begins | [[Gerran Talorsblade]] restores [[Cordmarre]] and founds [[The Realm Knights]] |
| The long peace | [[The Scientists]] come and go. [[The Koran empire]] grows, and decays |
| 500 | Kor Tauron breaks out. [[Hawkeye Ravenlord]], [[Shentyr Starwind]], [[Leodon]] and [[Dell]] retake him |
| 502, now | Gates stand open to [[Phaeree]], and there is talk of [[The rumoured child]] |

Tora is Hawkeye's setting, from *Dangerous Ideas* #5. It names no months, so the calendar's are ours."""
LANE = """\
A street of forges in [[Minas Torath]]. [[Brannoc]] has the smithy at the blind end, and [[Ilse Marrow]] \
lodges over it while she studies with [[Master Oru]]. This morning the watch has come with [[A warrant]].

This street and its people are ours, and no part of the printed setting."""
WARRANT = """\
> The smith [[Brannoc]] of [[Anvil Lane]] shall give up all metal lately come from [[The Farad]], and himself with it.
>
> By order of the Councils"""
PLOT = """\
[[A warrant|The warrant]] is forged. The ingot that [[Brannoc]] bought from one of [[The Faradhi]] is a piece of the \
floating city, and someone who still keeps faith with [[The Telar]] wants it as a gift for [[The rumoured child]]. \
[[Dell]] knows the forger, and will name him for a price."""

PAGES = (
    *(Version(title, Kind.OTHER.value, text) for title, text in GROUPS.items()),
    *(Version(title, Kind.PERSON.value, text) for title, text in PEOPLE.items()),
    *(Version(title, Kind.PLACE.value, text) for title, text in PLACES.items()),
    Version("A timeline of Tora", Kind.HANDOUT.value, TIMELINE),
    Version("What the watch wants", Kind.OTHER.value, PLOT, secret=True),
    Version("A warrant", Kind.HANDOUT.value, WARRANT),
    Version("Anvil Lane", Kind.PLACE.value, LANE),
)
