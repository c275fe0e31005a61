"""Exports, imports, and the page of a job."""

from django.urls import reverse

from campaigns.jobs.models import Job
from tests.bench.wide.rows.declaring import EITHER, PLAYER, Rows, its, upload
from tests.bench.wide.situations import in_camp
from tests.campaigns.jobs.running import run_tasks
from tests.morval_site.exchange.files import exported

[camp] = ROWS = [Rows(in_camp)]


def posting(route, *ids):
    return lambda w, me: me.post(route, *(each(w) for each in ids))


def importing(url, export):
    """The file is made once for each world, since that takes as long as importing it."""
    files = {}

    def ask(w, me):
        if w.campaign.pk not in files:
            files[w.campaign.pk] = export(w)
        upload(me, url(me), "file", files[w.campaign.pk], "it.morval.zip", as_exporter="on")

    return ask


def about_job(method, route, **options):
    def ask(w, me):
        w.referee.post("export-adventure", w.adventure)
        run_tasks()
        me.client.generic(method, reverse(route, args=[Job.objects.get().pk]))

    camp.add(method, route, ask, **options)


camp.get("export-campaign export-copy share")
camp.get("export-adventure", its.adventure)
camp.get("export-encounter", its.encounter, rules=EITHER)
camp.post("export-types", status=200, writes=False, rules=EITHER)
camp.job("export-campaign", posting("export-campaign"))
camp.job("export-copy", posting("export-copy"), by=PLAYER)
camp.job("export-adventure", posting("export-adventure", its.adventure))

camp.add("GET", "import-campaign", lambda w, me: me.open(reverse("import-campaign")))
camp.job("import-campaign", importing(lambda me: reverse("import-campaign"), lambda w: exported(w.referee)))
for note, export in {
    "an adventure": lambda w: exported(w.referee, "export-adventure", w.adventure),
    "an encounter": lambda w: exported(w.referee, "export-encounter", w.encounter),
    "types": lambda w: w.referee.client.post(w.referee.url("export-types")).getvalue(),
}.items():
    camp.job("share", importing(lambda me: me.url("share"), export), note=note)

about_job("GET", "job")
about_job("POST", "job", status=200)
about_job("GET", "job-download")
