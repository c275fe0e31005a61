"""Two players who try whatever the pages let them, and a referee who only approves, undoes and lets time pass.

Each step returns the most that it may add to the campaign's `wealth`: nothing, unless it says otherwise.
"""

import random
import re
from collections import Counter
from fractions import Fraction
from hashlib import sha256

from campaigns.models import Entry
from characters.goods.kits import holdings, in_use, with_wear_in_names
from characters.models import Character, Deal, Proposal
from characters.showing import as_figure
from encounters.loot.services import spoils
from encounters.state.table import Table
from tests.characters.market.wealth import CARD, COINS, belongings, difference, wealth
from tests.state import fresh

AT_A_STALL = "at a stall"  # in place of a limit: goods and coins may change places, but their worth may not rise
ANY = 10**6
MAX_RETRIES = 20
LEADS_UP_TO = {"put_back": "drop", "revert": "refit", "dismiss": "hire", "bring_back": "retire", "admit": "paste"}


class RandomPlay:
    def __init__(self, seed, world):
        self.rng, self.world, self.campaign = random.Random(seed), world, world.campaign
        self.referee, self.first_entry = world.referee, Entry.objects.latest("id").pk
        self.effects = {}  # on the wealth, of each entry
        self.wealth = wealth()
        self.done = set()  # the steps that went through

    def run(self, steps, rounds):
        """Take all the steps in a random order, so many times over, and then again any that has yet to go through."""
        for _ in range(rounds):
            for step in self.rng.sample(steps, len(steps)):
                self.take(step)
        for _ in range(MAX_RETRIES):
            for step in sorted(set(steps) - self.done):
                self.take(LEADS_UP_TO.get(step, "buy"))
                self.take(step)

    def take(self, step):
        self.player = self.rng.choice(self.world.players)
        own = list(Character.objects.filter(controller=self.player.member, archived=False).prefetch_related("items"))
        # Most new characters have nothing to play with, so those who own something are chosen more often.
        self.hero = self.rng.choices(own, [1 + 4 * len(holdings(each)) for each in own])[0] if own else None
        if self.hero is None:
            step = "bring_back"
        last, before = Entry.objects.latest("id"), self.wealth
        allowed = getattr(self, step)() or {}
        self.wealth, entry = wealth(), Entry.objects.latest("id")
        change = difference(self.wealth, before)
        if entry != last:
            self.effects[entry.uuid] = change
            self.done.add(step)
        if allowed == AT_A_STALL:
            assert self.worth(change) <= 0, f"{step} made a profit: {change}"
        else:
            minted = {each: amount for each, amount in change.items() if amount > allowed.get(each, 0)}
            assert not minted, f"{step} minted {minted}"

    def worth(self, change):
        """At the least for which each thing can be bought, or else at the most for which it can be sold."""
        prices = {COINS: 1}
        for each in self.campaign.ruleset.trade.listings(self.campaign.rules):
            price = each.ask * self.world.cheapest if each.ask else (each.bid or 0) * self.world.dearest
            prices[each.item or each.name] = Fraction(price, each.lot)
        return sum(amount * prices.get(each, 0) for each, amount in change.items())

    def send(self, url, person=None, **fields):
        page = (person or self.player).send(url, fields)
        assert page.status < 500, page
        return page

    def post(self, route, *rows, **fields):
        return self.send(self.player.url(route, *rows), **fields)

    def holder(self):
        return self.rng.choice([self.hero, self.hero, self.world.party])

    def other(self):
        in_play = Character.objects.filter(archived=False, controller__isnull=False).exclude(pk=self.hero.pk)
        return self.rng.choice([self.world.party, *in_play])

    def held(self, holder):
        return self.rng.choice(sorted(holdings(holder)) or ["Nothing"])

    def handle_item(self, holder, do, **fields):
        url = self.player.url("item", holder) + "?item=" + self.held(holder).replace(" ", "+")
        self.send(url, do=do, count=1, **fields)

    # Kit and purse

    def give(self):
        self.handle_item(self.holder(), "give", to=self.other())

    def stow(self):
        self.handle_item(self.hero, self.rng.choice(["stow", "stow", "fetch"]))

    def drop(self):
        holder = self.holder()
        item = self.rng.choice(sorted(holdings(holder).keys() - in_use(self.campaign, holder).keys()) or ["Nothing"])
        self.post("kit", holder, item=item, count=-holdings(holder).get(item, 1))

    def put_back(self):
        entry = self.entry(kind="kit", author=self.player.member)
        if entry:
            self.post("kit", self.rng.choice(entry.subjects), undo=entry.uuid)
            return self.reversal([entry])
        return None

    def give_coins(self):
        self.post("ledger", self.holder(), do="give", to=self.other(), amount=self.rng.randint(1, 40))

    def split(self):
        among = list(Character.objects.filter(archived=False, controller__isnull=False))[:3]
        self.post("ledger", self.holder(), do="split", among=among, amount=self.rng.randint(1, 41))

    def ask(self):
        self.post("kit", self.holder(), item=self.rng.choice(self.world.wares), count=2)
        self.post("purse", self.holder(), amount=7, direction="in")

    def loot(self):
        piles = list(spoils(Table(fresh(self.world.fight)))) or ["nothing"]
        self.post("loot", self.world.fight, to=self.world.party, take=self.rng.choice(piles))

    # The market

    def basket(self, name, *, sell, do):
        merchant = self.rng.choice(self.world.merchants)
        url = f"{self.player.url('merchant', merchant)}?who={self.hero.pk}" + ("&sell=1" if sell else "")
        fields = {"purse": self.rng.choice(["own", "pool"]), "n-" + sha256(name.encode()).hexdigest()[:12]: 1}
        if quoted := re.findall(r'name="quoted" value="(\d+)"', self.send(url, **fields).html):
            self.send(url, **fields, quoted=quoted, do=do)
        return AT_A_STALL

    def for_sale(self):
        """A worn thing is offered under either of its names."""
        held = holdings(self.hero)
        names = sorted({*held, *with_wear_in_names(self.campaign, self.hero, held)}) or ["Nothing"]
        return self.campaign.ruleset.trade.label(self.rng.choice(names))

    def buy(self):
        return self.basket(self.rng.choice(self.world.wares), sell=False, do="trade")

    def sell(self):
        return self.basket(self.for_sale(), sell=True, do="trade")

    def haggle(self):
        sell = self.rng.random() < 0.5
        self.basket(self.for_sale() if sell else self.rng.choice(self.world.wares), sell=sell, do="haggle")
        for do in ("throw", "throw", self.rng.choice(["accept", "accept", "leave"])):
            if deal := Deal.objects.filter(customer=self.hero, state__in=Deal.UNSETTLED).first():
                form = self.player.get("merchant", deal.merchant, who=self.hero).form("throws")
                form.send(do=do, face=self.rng.choice([1, 6, 6, 6]))
        return AT_A_STALL

    def hire(self):
        self.player.get("hire", self.world.merchants[0], who=self.hero, kind="Soldier").form("name").send()

    def dismiss(self):
        if hired := list(Character.objects.filter(hire__isnull=False, controller=self.player.member, archived=False)):
            self.post("wages", self.rng.choice(hired), dismiss="yes")

    # Cards

    def edit(self):
        self.post("edit-card", self.hero, **self.rng.choice(self.world.edits))

    def refit(self):
        refits = self.campaign.ruleset.trade.refits(as_figure(self.campaign, self.hero), self.campaign.rules)
        if offers := [each for each in refits if each.card_values]:
            offer = self.rng.choice(offers)
            self.post("refit", self.hero, item=offer.item, verb=offer.verb)

    def revert(self):
        if entry := self.entry(kind="card"):
            self.post("revert", self.rng.choice(entry.subjects), entry)

    def write(self):
        self.post("new-card", name="Written", **self.rng.choice(self.world.edits))

    def paste(self):
        self.post("paste", text=self.world.pasted, confirm="yes")

    def copy(self):
        self.post("copy-card", self.hero, outfit=True)

    def ready_made(self):
        """The product's own numbers may be had for nothing, but no goods with them."""
        self.post("ready-made", card=self.rng.choice(self.campaign.ruleset.cards.ready_made()).name)
        return {(CARD, Character.objects.latest("created_at").pk): ANY}

    def retire(self):
        self.post("archive", self.hero, retire="yes")

    def bring_back(self):
        """The retired, and one who is not: a hireling who was let go, or a persona that was never admitted."""
        away = Character.objects.filter(controller=self.player.member, archived=True)
        for each in [*away.filter(retired=True), *away.filter(retired=False)[:1]]:
            self.post("archive", each, restore="yes")

    def plan(self, kind, **answers):
        self.send(f"{self.player.url('new-plan', self.hero)}?kind={kind}", **answers)

    def craft(self):
        item = self.rng.choice(self.world.wares)
        uses = self.rng.choice(["", item, self.held(self.hero)])
        self.plan("craft", item=item, uses=uses)

    def train(self):
        self.plan("martial_arts", points=1)

    # The referee

    def pass_time(self):
        self.send(self.referee.url("pass-time"), self.referee, days=7, clock=fresh(self.campaign).hour)

    def approve(self):
        if not (waiting := list(Proposal.objects.filter(state="waiting"))):
            return None
        asked = self.rng.choice(waiting)
        self.send(self.referee.url("proposal", asked), self.referee, approve="yes")
        return asked.items | {COINS: asked.coins, (CARD, asked.character_id): ANY if asked.card_values else 0}

    def admit(self):
        if not (applicant := Character.objects.filter(applying=True).first()):
            return None
        self.send(self.referee.url("admit", applicant), self.referee, approve="yes")
        return belongings(applicant) | Counter({(CARD, applicant.pk): ANY})

    def undo(self):
        if not (entry := self.entry()):
            return None
        standing = list(Entry.objects.filter(undone=False, id__gt=self.first_entry))
        page = self.referee.get("undo", entry)
        if "/undo/" in page.html:
            page.button("/undo/").send()
        return self.reversal(standing)

    def entry(self, **such):
        recent = Entry.objects.filter(id__gt=self.first_entry, undone=False, **such).exclude(kind="undo")
        return self.rng.choice(list(recent.order_by("-id")[:6]) or [None])

    def reversal(self, entries):
        """Return the opposite of what was done by those of the entries that are now undone."""
        total = Counter()
        for entry in Entry.objects.filter(pk__in=[each.pk for each in entries], undone=True):
            total.subtract(self.effects.get(entry.uuid, {}))
        return total
