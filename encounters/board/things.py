"""The referee's questions about a lock and about what a chest holds, and the triggers that wait for a drawing."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from django.urls import reverse

from campaigns.models import Campaign
from encounters.state.scripts import names_at, script_of
from encounters.state.table import Table
from rules.adventure.effects import MAX_NAME
from rules.adventure.words import trigger_words
from rules.board.state import CHEST, MAX_GOODS, MAX_KINDS_OF_GOODS, TRAP, Feature
from rules.engine.fields import Field, Pick, Text, options
from rules.interface import money
from rules.interface.feature_kinds import FeatureKind
from rules.refusal import Refusal

LOCKS = {"easy": "Easy", "plain": "Ordinary", "hard": "Hard", "none": "Impossible: it is barred or bolted"}
_COUNT_FIRST = re.compile(r"(?P<count>[0-9]{1,6}) ?[x×]? (?P<item>.+)")
_COUNT_LAST = re.compile(r"(?P<item>.+?) [x×] ?(?P<count>[0-9]{1,6})")


def lock_questions(feature: Feature) -> Iterator[Field]:
    help_text = "The name of an item. Whoever carries it opens the lock by trying it."
    yield Text("key", "Its key", feature.key, help_text, required=False, limit=MAX_NAME)
    yield Pick("lock", "Picking the lock is", feature.lock, options=options(LOCKS))


def goods_questions(campaign: Campaign, feature: Feature) -> Iterator[Field]:
    goods = "\n".join(f"{count} {item}" for item, count in feature.goods.items())
    help_text = "One to a line, as in “3 Torch”."
    yield Text("goods", "Items", goods, help_text, required=False, limit=MAX_NAME * MAX_KINDS_OF_GOODS, long=True)
    yield Text("coins", "Coins", campaign.ruleset.money(feature.coins) if feature.coins else "", required=False)


def read_contents(campaign: Campaign, answers: Mapping[str, Any]) -> dict[str, Any]:
    """Return a form's answers with its typed goods and coins as a drawing holds them."""
    read = dict(answers)
    if "goods" in read:
        read["goods"] = _read_goods(campaign, read["goods"] or "")
    if "coins" in read:
        try:
            read["coins"] = money.read(read["coins"], campaign.ruleset.kit.coins) if read["coins"] else 0
        except Refusal as refusal:
            raise Refusal(refusal.message, "coins") from None
        if not 0 <= read["coins"] <= MAX_GOODS:
            raise Refusal(f"It holds no more than {campaign.ruleset.money(MAX_GOODS)}.", "coins")
    return read


def _read_goods(campaign: Campaign, typed: str) -> dict[str, int]:
    goods = Counter[str]()
    for line in filter(None, (" ".join(each.split()) for each in typed.splitlines())):
        found = _COUNT_FIRST.fullmatch(line) or _COUNT_LAST.fullmatch(line)
        item = found["item"] if found else line
        if len(item) > MAX_NAME:
            raise Refusal(f"“{item[:20]}…” is longer than {MAX_NAME} characters. Put one item on each line.", "goods")
        goods[campaign.ruleset.kit.item_name(item, campaign.rules)] += int(found["count"]) if found else 1
    if len(goods) > MAX_KINDS_OF_GOODS:
        raise Refusal(f"It holds no more than {MAX_KINDS_OF_GOODS} kinds of item.", "goods")
    return dict(+goods)


def new_trigger_link(table: Table, kind: FeatureKind, feature_id: str) -> tuple[str, str] | None:
    """Return the words and the address for making a trap spring, or for what opening a door or chest sets off."""
    if not (kind.opens or kind.key in (TRAP, CHEST)):
        return None
    words, when = ("Make it spring…", "springs") if kind.key == TRAP else ("When it is opened…", "opens")
    return words, f"{reverse('new-trigger', args=[table.campaign.pk, table.encounter.pk])}?{when}={feature_id}"


def triggers_of(table: Table, feature_id: str) -> list[tuple[str, str]]:
    """Return the sentence and the address of each trigger that waits for a drawing."""
    ids = table.campaign.pk, table.encounter.pk
    return [
        (trigger_words(trigger, names_at(table)), f"{reverse('edit-trigger', args=[*ids, trigger_id])}?board")
        for trigger_id, trigger in script_of(table).triggers.items()
        if trigger.when.subject == feature_id
    ]
