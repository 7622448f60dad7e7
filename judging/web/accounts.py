"""Signing in, and a researcher's own page."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from judging.services import accounts
from judging.services.addresses import absolute_url
from judging.web.access import SignedInRequest, refuse_nul

MODEL_BACKEND = "django.contrib.auth.backends.ModelBackend"


@never_cache
@require_safe
def enter(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = accounts.user_signed_in_by(user_id, token)
    if user is None:
        return render(request, "accounts/expired_link.html", status=404)
    login(request, user, backend=MODEL_BACKEND)
    return redirect("studies")


@never_cache
@login_required
def account(request: SignedInRequest) -> HttpResponse:
    """A new secret is shown in this response only, so that it is never stored in a session."""
    refuse_nul(request)
    secret = {}
    try:
        if "token_name" in request.POST:
            name = request.POST["token_name"]
            secret["token"] = accounts.create_api_token(user=request.user, name=name)
        elif request.POST.get("revoke", "").isdecimal():
            request.user.api_tokens.filter(pk=request.POST["revoke"][:18]).delete()
        elif "invite" in request.POST:
            if not request.user.is_superuser:
                raise PermissionDenied("Only admins invite researchers.")
            path = accounts.invite_researcher(username=request.POST["invite"].strip())
            secret["invitation"] = absolute_url(request, path)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    context = secret | {
        "tokens": request.user.api_tokens.order_by("pk"),
        "researchers": User.objects.order_by("username") if request.user.is_superuser else (),
    }
    return render(request, "accounts/account.html", context)
