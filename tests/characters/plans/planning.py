"""What people do about plans, through the pages."""

from uuid import uuid4

from campaigns.log.reading import show_all
from characters.models import Character
from characters.plans.models import Plan
from characters.plans.reports import reports_for
from encounters.passing_time.services import pass_time
from tests.state import fresh


def ask_for_plan(person, character, kind, **answers):
    return person.send(f"{person.url('new-plan', character)}?kind={kind}", {"key": uuid4()} | answers)


def add_plan(person, character, kind, **answers):
    page = ask_for_plan(person, character, kind, **answers)
    assert page.status == 302, page
    return Plan.objects.latest("created_at")


def decide(referee, plan, step, **answers):
    return referee.send(f"{referee.url('decide-plan', plan.character, plan)}?step={step}", answers)


def pass_days(referee, days, hours=0):
    pass_time(referee.member, uuid4(), days, hours, shown=str(fresh(referee.campaign).hour))


def give_coins(character, coins):
    Character.objects.filter(pk=character.pk).update(coins=coins)


def set_status(character, **values):
    Character.objects.filter(pk=character.pk).update(status=fresh(character).status | values)


def report(person):
    """The lines of the latest."""
    [entry] = show_all(person.member, reports_for(person.member)[:1])
    return " | ".join(getattr(each, "text", "") for each in entry.details)
