"""Cards, belongings, the market and plans."""

from uuid import uuid4

from characters.belongings.showing import show_refits
from characters.market.baskets import Basket
from characters.market.deals import open_deal
from characters.models import Character
from characters.plans.models import Plan
from tests.bench.wide.rows.declaring import BOTH, EITHER, PLAYER, Rows, its, upload
from tests.bench.wide.situations import in_camp
from tests.characters.plans.planning import ask_for_plan, decide
from tests.encounters.boards import a_map
from tests.state import fresh, last_entry

[camp] = ROWS = [Rows(in_camp)]


def cards_to_paste(w):
    ruleset, rules = w.campaign.ruleset, w.campaign.rules
    newcomers = [w.newcomer() for _ in w.many(5)]
    return "\n\n".join(ruleset.cards.write(each.name, each.card, each.kit, rules) for each in newcomers)


def paste_cards(w, me):
    form = w.referee.post("paste", text=cards_to_paste(w)).form("text")
    me.send(form.url, form.fields | {"confirm": "yes"})


def with_edit(w):
    w.referee.get("edit-card", w.hero).form("name").send(name="Ann")
    w.edit = last_entry()


def with_applicant(w):
    w.applicant = w.friend
    Character.objects.filter(pk=w.applicant.pk).update(applying=True, archived=True)


def refit(w, me):
    offer = show_refits(w.by, fresh(w.hero))[0]
    me.post("refit", w.hero, item=offer.item, verb=offer.verb)


camp.get("characters new-card ready-made", by=BOTH, rules=EITHER)
camp.get("types paste", rules=EITHER)
camp.get("guided-card", rules=EITHER)
camp.get("character", its.hero, by=BOTH, rules=EITHER)
camp.get("edit-card copy-card print-character advance", its.hero, rules=EITHER)
camp.get("portrait standing-orders", its.hero)
camp.form("new-card guided-card", name="Ann", rules=EITHER)
camp.form("new-card", name="Ann", preview="yes", note="preview", status=200, writes=False, rules=EITHER)
camp.form("edit-card copy-card", its.hero, name="Ann", by=BOTH, rules=EITHER)
camp.form("ready-made", home="none", card=its.hero_card, rules=EITHER)
camp.post("paste", text=cards_to_paste, note="preview", status=200, writes=False, rules=EITHER)
camp.add("POST", "paste", paste_cards, rules=EITHER)
camp.form("assign", its.hero, on="character", referee_notes="Owes money")
camp.form("private-notes", its.hero, on="character", private_notes="Owes money", by=PLAYER)
camp.post("hand-over", its.hero, new_player=its.other_player, by=PLAYER)
camp.form("standing-orders", its.hero, duty="advance", by=PLAYER)
camp.post("archive", lambda w: w.company[-1])
camp.post("admit", its.applicant, approve="yes", given=with_applicant)
camp.post("proposal", its.proposal, approve="yes")
camp.post("revert", its.hero, its.edit, given=with_edit)
camp.job("portrait", lambda w, me: upload(me, me.url("portrait", w.hero), "picture", a_map().read(), "face.png"))
camp.get("award")
camp.form("award", points=3, reason="valour", rules=EITHER)
camp.post("advance", its.hero, advance="tr", by=BOTH)

camp.get("new-party")
camp.get("party", its.party)
camp.get("pool", its.party, by=BOTH)
camp.get("print-party", its.party, rules=EITHER)
camp.form("new-party", name="Rivals")
camp.form("party", its.party, name="Rivals")

camp.get("ledger ledger-csv", its.hero, by=BOTH)
camp.get("item", its.hero, item="Dagger", rules=EITHER)
camp.post("kit", its.hero, item="Torch", count=1, by=BOTH, rules=EITHER)
camp.post("purse", its.hero, amount=5, direction="in", by=BOTH)
camp.add("POST", "refit", refit)
camp.add(
    "POST",
    "item",
    lambda w, me: me.get("item", w.hero, item="Dagger").form("to").send(do="give", to=w.friend),
    by=BOTH,
    rules=EITHER,
)
camp.form("ledger", its.hero, to=its.friend, amount=5, do="give", note="a gift", by=BOTH)
camp.form("ledger", its.party, among=its.company, do="split", note="a split")


def fill_basket(w, person, *, selling=False):
    """Three kinds of thing at the usual size. Returns the fields, with the total that the page then shows."""
    page = person.get("merchant", w.merchant, who=w.hero, **{"sell": 1} if selling else {})
    form = page.form("purse")
    form.fields |= dict.fromkeys([name for name in form.fields if name.startswith("n-")][-len(w.many(3)) :], 1)
    form.fields["quoted"] = form.send().tree.css_first("[name=quoted]").attributes["value"]
    return form


def at_the_stall(*, selling=False, **answers):
    def ask(w, me):
        form = fill_basket(w, w.player, selling=selling)
        me.send(form.url, form.fields | answers)

    return ask


def haggle(w, me):
    open_deal(w.heros_player, uuid4(), w.merchant.pk, w.hero.pk, Basket({w.ware: 2}))
    me.get("merchant", w.merchant, who=w.hero).form("throws").send(do="throw", face=4)


def hire(w, me):
    me.get("hire", w.merchant, who=w.hero, kind="Soldier").form("name").send(name="Hob")


camp.get("market", by=BOTH, rules=EITHER)
camp.get("merchant", its.merchant, by=BOTH, rules=EITHER)
camp.get("merchant", its.merchant, sell=1, note="selling", by=PLAYER, rules=EITHER)
camp.add("POST", "merchant", at_the_stall(), note="the total", by=PLAYER, rules=EITHER, status=200, writes=False)
camp.add("POST", "merchant", at_the_stall(do="trade"), note="buying", by=PLAYER, rules=EITHER)
camp.add("POST", "merchant", at_the_stall(selling=True, do="trade"), note="selling", by=PLAYER, rules=EITHER)
camp.add("POST", "deal", haggle, by=PLAYER)
camp.get("hire", its.merchant, kind="Soldier", by=PLAYER)
camp.add("POST", "hire", hire, by=PLAYER)
camp.post("wages", its.hireling, dismiss="yes", by=PLAYER)
camp.get("new-merchant")
camp.get("edit-merchant wares", its.merchant)
camp.form("new-merchant", name="Odo")
camp.form("edit-merchant", its.merchant, name="Odo")
camp.form("wares", its.merchant, item="Mace", ask=5)


def unapproved(w):
    return list(Plan.objects.filter(character__campaign=w.campaign, approved=False, state__in=Plan.OPEN))


camp.get("plans reports", by=BOTH, rules=EITHER)
camp.get("new-plan", its.hero, by=PLAYER, rules=EITHER)
for kind in ("work", "train", "craft"):
    camp.get("new-plan", its.hero, kind=kind, note=kind, by=PLAYER, rules=EITHER)
camp.add("POST", "new-plan", lambda w, me: ask_for_plan(me, w.hero, "rest", days=2), by=BOTH, rules=EITHER)
camp.post("plan-step", its.hero, its.plan, step="earlier", by=PLAYER)
camp.post("approve-plans", plan=unapproved)
camp.get("decide-plan", its.hero, its.plan)
camp.add("POST", "decide-plan", lambda w, me: decide(me, w.plan, "answer", answer="Nothing comes of it"))
