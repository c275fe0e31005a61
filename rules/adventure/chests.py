"""Opening chests, taking what lies in them or on the ground, and dropping goods. Nothing is made or lost."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar
from uuid import NAMESPACE_OID, uuid5

from msgspec.structs import replace

from rules.adventure.befalling import Errand
from rules.adventure.effects import MAX_COINS, Coins
from rules.adventure.things import THINGS, OnThing
from rules.board.state import CHEST, GOODS, MAX_GOODS, MAX_KINDS_OF_GOODS, Feature
from rules.engine.actions import FigureAction
from rules.engine.display import Coin
from rules.engine.explain import listed
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Values
from rules.engine.needs import LOOTING, Needs
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface import money
from rules.interface.doors import try_lock
from rules.refusal import Refusal

COINS = ":coins"  # among the names of items, it stands for the coins
HEAP_INCHES = 0.5  # what is dropped this near a heap joins it


class OnGoods(FigureAction, frozen=True, kw_only=True):
    """The base of the actions that handle goods. A rule set gives its coins."""

    verb: ClassVar[str] = "Do it"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = LOOTING
    coins: ClassVar[tuple[Coin, ...]]

    @classmethod
    def contents(cls, goods: dict[str, int], coins: int) -> dict[str, str]:
        """Return the words for each item, and for the coins."""
        words = {item: item if count == 1 else f"{item} × {count}" for item, count in goods.items()}
        return words | ({COINS: money.write(coins, cls.coins)} if coins else {})


class OpenChest(OnGoods, OnThing, frozen=True, kw_only=True):
    """Open a chest, with its key if the figure has that."""

    key: ClassVar[str] = "open_chest"
    label: ClassVar[str] = "Open a chest"
    verb: ClassVar[str] = "Open"

    @classmethod
    def suits(cls, scene: AnyScene, thing: Feature) -> bool:
        return thing.kind == CHEST and not thing.open

    def resolve(self, play: AnyPlay) -> None:
        actor, chest = play[self.actor], self.chosen(play.scene)
        word = self.word_for(play.scene, chest)
        if not self.suits(play.scene, chest):
            raise Refusal("That is no shut chest.", "thing")
        if not try_lock(play, actor.id, chest):
            play.tell("{who} tries {chest}, which is locked", who=actor, chest=word)
            return
        play.redraw(replace(chest, open=True, locked=False, tried=False))
        play.tell("{who} opens {chest}", who=actor, chest=word)
        what = listed(list(self.contents(chest.goods, chest.coins).values()))
        play.say("It holds {what}", what=what or "nothing", gives_away=[actor.id])


class Take(OnGoods, OnThing, frozen=True, kw_only=True):
    """Take goods and coins from an open chest or from the ground."""

    key: ClassVar[str] = "take"
    label: ClassVar[str] = "Take goods"
    verb: ClassVar[str] = "Take"

    only: tuple[str, ...] = ()  # with none, it takes everything

    @classmethod
    def suits(cls, scene: AnyScene, thing: Feature) -> bool:
        return (thing.kind == GOODS or (thing.kind == CHEST and thing.open)) and bool(thing.goods or thing.coins)

    @classmethod
    def fields(cls, scene: AnyScene, actor: AnyFigure, values: Values) -> Iterator[Field]:
        yield from super().fields(scene, actor, values)
        for thing in cls.at_hand(scene, actor):
            if thing.id == values["thing"]:
                shown = tuple(Option(*each) for each in cls.contents(thing.goods, thing.coins).items())
                yield Picks("only", "What", (), "Tick nothing to take it all.", required=False, options=shown)

    def resolve(self, play: AnyPlay) -> None:
        actor, thing = play[self.actor], self.chosen(play.scene)
        there = self.contents(thing.goods, thing.coins) if self.suits(play.scene, thing) else {}
        taken = dict.fromkeys(self.only or there)
        if not taken or taken.keys() - there.keys():
            raise Refusal("That is not there to be taken." if self.only else "There is nothing to take.", "thing")
        for item in taken:
            if item == COINS:
                play.errands.append(Errand(Coins(amount=thing.coins), (actor.id,), exact=True))
            else:
                own = next((each for each in play[actor.id].kit if each.casefold() == item.casefold()), item)
                play.change_kit(actor.id, own, thing.goods[item])
        goods = {item: count for item, count in thing.goods.items() if item not in taken}
        left = replace(thing, goods=goods, coins=0 if COINS in taken else thing.coins)
        board = play.scene.board
        assert board
        if thing.kind == GOODS and not (left.goods or left.coins):
            play.set_board(replace(board, features=tuple(each for each in board.features if each is not thing)))
        else:
            play.redraw(left)
        source = self.word_for(play.scene, thing) if thing.kind == CHEST else "the ground"
        play.tell("{who} takes from {source}", who=actor, source=source)
        play.say("{who} takes {what}", who=actor, what=listed([there[each] for each in taken]), gives_away=[actor.id])


class Drop(OnGoods, frozen=True, kw_only=True):
    """Leave some of an item, or coins, on the ground where the figure stands."""

    key: ClassVar[str] = "drop"
    label: ClassVar[str] = "Drop goods"
    group: ClassVar[str] = THINGS
    rule: ClassVar[str] = "things"
    verb: ClassVar[str] = "Drop"

    item: str
    count: int = 1
    amount: str = ""  # of coins, as it was typed

    @classmethod
    def is_offered(cls, scene: AnyScene, actor: AnyFigure) -> bool:
        return bool(scene.board and actor.at)

    @classmethod
    def fields(cls, scene: AnyScene, actor: AnyFigure, values: Values) -> Iterator[Field]:
        held = cls.contents({item: count for item, count in actor.kit.items() if count > 0}, 0)
        shown = (*(Option(*each) for each in held.items()), Option(COINS, "Coins"))
        yield Pick("item", "What", shown[0].value, options=shown)
        if values["item"] == COINS:
            yield Text("amount", "How much", "")
        elif (most := actor.kit.get(values["item"], 0)) > 1:
            yield Number("count", "How many", 1, low=1, high=most)

    def resolve(self, play: AnyPlay) -> None:
        actor, board = play[self.actor], play.scene.board
        if not (board and actor.at):
            raise Refusal(f"{actor.name} is not on the board.")
        goods, coins = {}, 0
        if self.item == COINS:
            coins = money.read(self.amount, self.coins)
            if not 0 < coins <= MAX_COINS:
                raise Refusal("Say how much to drop.", "amount")
            play.errands.append(Errand(Coins(amount=-coins), (actor.id,), exact=True))
        elif 0 < self.count <= actor.kit.get(self.item, 0):
            goods = {self.item: self.count}
            play.change_kit(actor.id, self.item, -self.count)
        else:
            raise Refusal(f"{actor.name} has not so many.", "item")
        heap = self._heap(play)
        heap = replace(heap, goods=dict(Counter(heap.goods) + Counter(goods)), coins=heap.coins + coins)
        if len(heap.goods) > MAX_KINDS_OF_GOODS or max([heap.coins, *heap.goods.values()]) > MAX_GOODS:
            raise Refusal("There is no room for more here. Drop it somewhere else.")
        play.set_board(
            board.with_feature(heap) if board.find(heap.id) else replace(board, features=(*board.features, heap))
        )
        play.tell("{who} drops {what}", who=actor, what=listed(list(self.contents(goods, coins).values())))

    def _heap(self, play: AnyPlay) -> Feature:
        """Return the heap at the figure's feet, or a new one. Its id follows from the scene, for a replay's sake.

        That of a hidden figure is hidden too.
        """
        board, at = play.scene.board, play[self.actor].at
        assert board
        assert at
        heaps = board.of_kind(GOODS)
        for heap in () if play[self.actor].concealed else heaps:
            if (gap := board.gap_to(heap, at)) is not None and gap <= HEAP_INCHES:
                return heap
        heap_id = uuid5(NAMESPACE_OID, f"goods {self.actor} {play.scene.move} {at}")
        while board.find(str(heap_id)):
            heap_id = uuid5(heap_id, "next")
        return Feature(str(heap_id), GOODS, "spot", (at,), hidden=play[self.actor].concealed, locked=False)
