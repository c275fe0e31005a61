"""The template tag that shows a page's jobs."""

from typing import Any

from django import template

from campaigns.jobs.showing import show_jobs

register = template.Library()


@register.inclusion_tag("jobs/jobs.html", takes_context=True)
def jobs_here(context: Any, page: str = "") -> dict[str, Any]:
    """Show the viewer's jobs that were started for this page, or for the one with the path `page`."""
    request = context["request"]
    return {"jobs": show_jobs(request.user, page or request.path)}
