from rules.market import Trade
from rules.morval.cards.kit import item_names, own_name
from rules.morval.carrying import is_a
from rules.morval.market import outfit, prices
from rules.morval.market.haggling import HAGGLING
from rules.morval.tables import PRICE_LISTS

TRADE = Trade(
    measures=prices.MEASURES,
    sections=PRICE_LISTS,
    shops=prices.SHOPS,
    listings=prices.listings,
    haggling=HAGGLING,
    hireling=prices.hireling,
    is_dead=lambda figure: figure.status.harm == "dead",
    in_use=outfit.in_use,
    refits=outfit.refits,
    item_names=item_names,
    is_a=is_a,
    own_name=own_name,
)
