"""Orders and Play the foes, worked through their pages."""

import re

from encounters.state.table import Table
from tests.driver import words
from tests.state import fresh


def order(referee, encounter, who, do, **answers):
    ids = who if isinstance(who, str) else ",".join(str(each.pk) for each in who)
    return referee.get("orders", encounter, who=ids).form("shown.squad").send(do=do, **answers)


def figure_of(encounter, who):
    return Table(fresh(encounter)).scene[str(who.pk)]


def plan_of(referee, encounter, **query):
    return referee.get("plan", encounter, **query).form("guard")


def play_foes(referee, encounter):
    page = plan_of(referee, encounter).send(do="play")
    assert page.status == 204, page
    return page


def folded_lines(person, encounter):
    html = person.get("table", encounter).html
    titles = re.findall(r'<details class="batch">\s*<summary>([^<]*)', html)
    return [re.sub("[\u2066-\u2069]", "", words(each)) for each in titles]
