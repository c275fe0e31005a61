"""Finding words in the rules, for the reference's own box and for the search of everything."""

from collections.abc import Iterator, Sequence

from campaigns.models import Member
from campaigns.search.sources import Query
from rules.interface.reference import Article


def articles_for(viewer: Member) -> Sequence[Article]:
    """Return the rules reference as one member may read it."""
    articles = viewer.campaign.ruleset.reference.articles(viewer.campaign.rules)
    return articles if viewer.is_referee else [each.for_players() for each in articles]


def look_up(viewer: Member, query: Query) -> Iterator[tuple[Article, list[str]]]:
    """Yield each article with its passages that match. Those whose title holds one of the words come first."""
    if not query.words:
        return
    for article in sorted(articles_for(viewer), key=lambda article: not query.touches(article.topic.title)):
        passages = [passage for passage in article.passages if query.matches(article.topic.title, passage)]
        if passages:
            yield article, passages
