"""A recap as the first draft of a session note."""

from collections import Counter

from django.utils.text import capfirst

from campaigns.access import any_player
from campaigns.journal.markup import escape_markdown
from campaigns.journal.models import Kind
from campaigns.journal.passages import SECRET_CLOSER, SECRET_OPENER
from campaigns.journal.services import MAX_PAGE_LENGTH, Version
from campaigns.log.reading import reader_of
from campaigns.models import Campaign, Member
from encounters.models import Encounter
from encounters.recap.telling import Recap, recap_of

MAX_PART_LENGTH = MAX_PAGE_LENGTH // 3  # for the open part and for the secret one, leaving some to write in


def note_from(member: Member, encounter: Encounter) -> Version:
    """Draft a note of what every player saw. Whatever else the referee's recap holds goes into a secret passage."""
    common = sections_of(recap_of(encounter, reader_of(any_player(member))), member.campaign)
    text = _markdown(common)
    if member.is_referee:
        whole = sections_of(recap_of(encounter, reader_of(member)), member.campaign)
        rest = {}
        for title, sentences in whole.items():
            unseen = Counter(sentences) - Counter(common.get(title))
            rest[title] = list(unseen.elements())
        if secrets := _markdown(rest):
            text += f"\n\n{SECRET_OPENER}\n{secrets}\n{SECRET_CLOSER}"
    title = encounter.name.translate(str.maketrans("[]|", "()/"))
    return Version(title, Kind.SESSION.value, text.strip())


def sections_of(recap: Recap, campaign: Campaign) -> dict[str, list[str]]:
    """Return the sentences by heading. The summary comes first, so that it survives in a very long fight's note."""
    turn = capfirst(campaign.ruleset.words.turn)
    summary = {"Who fell": recap.fallen, "Who was hurt or shaken": recap.hurt, "What it cost": recap.costs}
    sections = {title: [f"{line}." for line in lines] for title, lines in summary.items()}
    return sections | {f"{turn} {told.move}": told.sentences for told in recap.moves}


def _markdown(sections: dict[str, list[str]]) -> str:
    paragraphs = [
        f"**{title}.** {escape_markdown(' '.join(sentences))}" for title, sentences in sections.items() if sentences
    ]
    text = "\n\n".join(paragraphs)
    if len(text) <= MAX_PART_LENGTH:
        return text
    whole_sentences = text[:MAX_PART_LENGTH].rpartition(". ")[0]
    return f"{whole_sentences}. (The recap has the rest.)"
