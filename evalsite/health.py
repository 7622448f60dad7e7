"""/health, for load balancers and monitors."""

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from evalsite.logs import Handler
from judging.jobs.sweeper import stalled


def answer_health_checks(get_response: Handler) -> Handler:
    """Not a view, since a probe comes by plain HTTP to an address that is not the site's name."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return (health if request.path in ("/health", "/health/") else get_response)(request)

    return middleware


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Judges can go on rating while jobs are stalled, so only the database decides the status."""
    try:
        return JsonResponse({"database": "ok", "jobs": "stalled" if stalled() else "ok"})
    except (DatabaseError, InterfaceError):
        return JsonResponse({"database": "away", "jobs": "unknown"}, status=503)
