"""The site's addresses. Those of one campaign begin with /c/ and its id."""

from django.urls import URLPattern, URLResolver, include, path

from campaigns.jobs import views as jobs
from encounters.discord.views import hook as discord_hook
from morval_site.api.views import tokens
from morval_site.camp.views import camp
from morval_site.home import views as home
from morval_site.logbook import logbook
from morval_site.sample.views import add_sample
from morval_site.search.views import jump, search
from morval_site.web import api_errors, installing

in_a_campaign: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("stream/", home.stream, name="home-stream"),
    path("news/read/", home.news_read, name="news-read"),
    path("camp/", camp, name="camp"),
    path("log/", logbook, name="log"),
    path("jump/", jump, name="jump"),
    path("settings/discord/", discord_hook, name="discord"),
    path("search/", search, name="search"),
    path("tokens/", tokens, name="tokens"),
    path("", include("characters.urls")),
    path("", include("encounters.urls")),
]

urlpatterns = [
    path("", include("morval_site.accounts.urls")),
    path("", include("campaigns.urls")),
    path("", include("morval_site.exchange.urls")),
    path("jobs/<uuid:job_id>/", jobs.job, name="job"),
    path("jobs/<uuid:job_id>/file/", jobs.download, name="job-download"),
    path("api/", include("morval_site.api.urls")),
    path("notices/", include("campaigns.notices.urls")),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service-worker"),
    path("sample/", add_sample, name="add-sample"),
    path("c/<uuid:campaign_id>/", include(in_a_campaign)),
]

handler400, handler500 = api_errors.bad_request, api_errors.server_error
