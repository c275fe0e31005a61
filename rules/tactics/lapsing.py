"""What lapses at the end of a move: hiding places, chases and watchfulness."""

from math import dist

from rules.tactics.posts import ARRIVED
from rules.tactics.senses import has_left
from rules.tactics.watching import Watch


def end_hiding(watch: Watch) -> None:
    """Bring into view each ambusher that has left its place, and any hidden figure that a foe has walked into."""
    hidden = [each for each in map(watch.play.__getitem__, watch.watchers) if each.concealed and not each.played]
    for side, figures in watch.by_side(each.id for each in hidden if each.brief.duty).items():
        foes = watch.foes_of(side)
        for figure in figures:
            has_moved = figure.at and figure.mind.post and dist(figure.at, figure.mind.post) > ARRIVED
            is_sprung = figure.brief.duty == "ambush" and has_moved and figure.mind.awareness == "hunting"
            touching = [each for each in foes if watch.senses.are_touching(figure, each)]
            if is_sprung or watch.eyes.seen([figure], touching)[0]:
                watch.play.reveal(figure.id)
                watch.play.say("{who} comes into view", who=figure, outward=True)


def let_time_pass(watch: Watch) -> None:
    """Have those who see no foe give up by stages: the chase, then the search, then their watchfulness."""
    roused = [each for each in watch.watchers if watch.play[each].mind.awareness != "unaware"]
    sighted, parties = set(), set()
    for side, watchers in watch.by_side(roused).items():
        awake, foes = watch.open_eyed(watchers), watch.foes_of(side)
        for watcher, seen in zip(awake, watch.eyes.seen(awake, foes), strict=True):
            if any(not each.mind.furtive or watch.is_of_party(watcher) for each in seen):
                sighted.add(watcher.id)
                parties |= {side} if watch.is_of_party(watcher) else set()
    for figure in (watch.play[each] for each in roused if each not in sighted):
        mind = figure.mind
        is_told = watch.is_of_party(figure) and any(
            watch.play.scene.are_friendly(figure.side, each) for each in parties
        )
        if is_told or watch.move <= mind.until or has_left(figure):
            continue
        if mind.awareness == "hunting" or mind.lead:
            until = watch.move + watch.number("calm") - 1
            watch.play.set_mind(figure.id, awareness="alerted", lead=None, searching=False, until=until)
        elif not (figure.brief.duty == "sleep" and figure.at and dist(figure.at, mind.post or figure.at) > ARRIVED):
            watch.play.set_mind(figure.id, awareness="unaware", since=0, startled=False, until=0)
