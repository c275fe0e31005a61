"""Those who travel, with their mounts, their purses and their hirelings."""

from collections.abc import Callable, Mapping
from functools import cached_property

from django.db.models import Q
from msgspec.structs import replace

from campaigns.models import Campaign
from characters.goods.holders import Holder, name_of
from characters.goods.kits import holdings
from characters.market.wages import days_unpaid, payer_of
from characters.models import Character, Hire, Party
from characters.showing import as_figure
from rules.refusal import Refusal
from rules.travel.outfit import Outfit, mounts_in
from rules.travel.position import Choices
from rules.travel.progress import share_out


class Company:
    """Every living character whom players know as their own, and the pools of their parties. All of it is public."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, ruleset = campaign, campaign.ruleset
        self.fares = ruleset.travel.fares(campaign.rules)
        rows = campaign.characters.filter(role=Character.Role.CHARACTER, archived=False)
        rows = rows.filter(Q(controller__isnull=False) | Q(party__open_to_players=True))
        self.everyone: list[Character] = []  # steeds too
        self.travellers: list[Character] = []
        self.carried: list[Character] = []  # those travellers who are too badly hurt to walk
        self.pools = list(campaign.parties.filter(open_to_players=True, archived=False).prefetch_related("items"))
        self.mounts = sum(mounts_in(holdings(pool)) for pool in self.pools)
        steeds = riders = 0
        for row in rows.select_related("party").prefetch_related("items"):
            figure = as_figure(campaign, row, natures={})
            if ruleset.trade.is_dead(figure):
                continue
            self.everyone.append(row)
            riding, carried = ruleset.travel.riding(figure), mounts_in(holdings(row))
            self.mounts += carried
            if riding == "steed":
                steeds += 1
            else:
                self.travellers.append(row)
                if ruleset.travel.cannot_walk(figure):
                    self.carried.append(row)
                riders += riding == "mounted" and not carried
        self.mounts += max(steeds, riders)  # a rider is on one of the steeds, if there are any
        if self.carried:
            self.fares = replace(self.fares, on_foot=min(self.fares.on_foot, self.fares.carrying))

    @cached_property
    def hires(self) -> list[Hire]:
        """The hires of those travellers whose wages come from one of the company's purses."""
        known = {each.pk for each in (*self.pools, *self.travellers)}
        hires = Hire.objects.filter(character__in=self.travellers).select_related("character", "employer", "party")
        return [each for each in hires.order_by("character__created_at") if payer_of(each).pk in known]

    @cached_property
    def purses(self) -> dict[str, Holder]:
        """By id, the pools and then the travellers who are nobody's hirelings."""
        hired = {each.character_id for each in self.hires}
        employers = {payer_of(each).pk for each in self.hires}
        people = [each for each in self.travellers if each.pk not in hired or each.pk in employers]
        holders: list[Holder] = [*self.pools, *people]
        return {str(each.pk): each for each in holders}

    @property
    def busy(self) -> Character | None:
        """One who is in an encounter, and so keeps the party where it is."""
        return next((each for each in self.everyone if each.engaged_in), None)

    def outfit(self, choices: Choices) -> Outfit:
        return Outfit(self.fares, choices, len(self.travellers), self.mounts)

    def spare_coins(self, held: Callable[[Holder], int], arrival: int, *, paid_to: int | None = None) -> dict[str, int]:
        """Return by id what each purse holds beyond the wages that it must pay up to the hour of arrival.

        `paid_to` is the hour up to which wages have been paid since the hires were loaded.
        """
        spare = {key: held(purse) for key, purse in self.purses.items()}
        for hire in self.hires:
            paid = 0 if paid_to is None else days_unpaid(hire, paid_to)
            spare[str(payer_of(hire).pk)] -= (days_unpaid(hire, arrival) - paid) * hire.wage
        return spare

    def shares(self, cost: int, payer: str, spare: Mapping[str, int]) -> dict[str, int]:
        """Return by id what each purse pays of a cost. That is less than all of it, if they are short."""
        if payer:
            if payer not in spare:
                raise Refusal("That purse can no longer be used. Choose another.", "payer")
            return share_out(cost, [{payer: spare[payer]}])
        pools = {key: coins for key, coins in spare.items() if isinstance(self.purses[key], Party)}
        return share_out(cost, [pools, {key: coins for key, coins in spare.items() if key not in pools}])

    def payer_words(self, payer: str) -> str:
        return name_of(self.purses[payer]) if payer in self.purses else "The party"
