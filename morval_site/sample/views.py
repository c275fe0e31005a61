from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.web import answering, request_key
from morval_site.sample.ford import build_sample


@require_POST
@answering
def add_sample(request: HttpRequest) -> HttpResponse:
    return redirect(build_sample(request.user, key=request_key(request)))
