"""Refuses an oversized upload before any of it is read."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from judging.tables.limits import MAX_BYTES

# Room for the other fields of the form around the file.
MOST_REQUEST_BYTES = MAX_BYTES + 2**20

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_oversized_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > MOST_REQUEST_BYTES:
            return render(request, "413.html", {"megabytes": MAX_BYTES // 10**6}, status=413)
        return get_response(request)

    return middleware
