"""The admin site, which has no sign-in form of its own."""

import re
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

ROW_ID = re.compile(r"[0-9]{1,18}")


class Site(admin.AdminSite):
    site_header = site_title = "Evalsite admin"
    index_title = "What the site stores"

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """Django hands filters and ticked ids to the database unchecked."""

        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            ticked = request.POST.getlist(ACTION_CHECKBOX_NAME)
            if "%00" in request.GET.urlencode() or not all(map(ROW_ID.fullmatch, ticked)):
                raise BadRequest("A filter or a row's id is malformed.")
            return view(request, *args, **kwargs)

        return super().admin_view(checked, cacheable)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
        if not self.has_permission(request):
            raise PermissionDenied("The admin is for staff.")
        return redirect("admin:index")


site = Site()
site.disable_action("delete_selected")
