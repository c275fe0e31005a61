"""When a character will be fit."""

from collections.abc import Sequence

from campaigns.models import Campaign
from rules.engine.scene import AnyFigure
from rules.interface.calendar import length_words
from rules.interface.healing import Span, regimen_at


def is_healing(campaign: Campaign, figure: AnyFigure) -> bool:
    """Return whether a figure has any hurt that time can heal."""
    clock = campaign.ruleset.clock
    return bool(clock and clock.healing and clock.healing.steps(figure, campaign.rules))


def fit_words(campaign: Campaign, figure: AnyFigure, spans: Sequence[Span]) -> str:
    """Say when a figure will be fit if all goes as is now planned. It is blank if time has nothing to heal."""
    clock, now = campaign.ruleset.clock, campaign.hour
    if not (clock and clock.healing and is_healing(campaign, figure)):
        return ""
    if (hour := clock.healing.fit_at(figure, campaign.rules, now, spans)) is not None:
        return f"Fit on {campaign.calendar.words(hour)}, in {length_words(hour - now)}"
    if regimen_at(now, figure.status.mending, figure.status.care, spans).doing == "fighting":
        return "Will not heal until the fight is over"
    return "Will not heal without rest"
