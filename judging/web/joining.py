"""The page that a judge link opens, and the cookie that remembers a judge."""

import secrets
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from judging.models import Invitation, Study
from judging.models.access import token_digest
from judging.models.prompts import digest_of
from judging.services import judges
from judging.services.instructions import instructions_of
from judging.services.invitations import find_invitation
from judging.services.setup import setup_of

TOKEN_BYTES = 32
COOKIE_SECONDS = 365 * 24 * 3600


def cookie_name(study_key: str) -> str:
    return f"judge-{study_key}"


def token_in(request: HttpRequest, study_key: str) -> str:
    return request.COOKIES.get(cookie_name(study_key), "")


def remember(response: HttpResponse, study: Study, token: str) -> HttpResponse:
    response.set_cookie(
        cookie_name(study.key),
        token,
        max_age=COOKIE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


class EntryForm(forms.Form):
    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.study = study
        for number, entry in enumerate(study.screening):
            self.fields[f"screening-{number}"] = forms.ChoiceField(
                label=entry["question"],
                choices=[(option, option) for option in entry["options"]],
                widget=forms.RadioSelect,
            )
        if study.consent:
            # Named for the wording, so that a tick on a page loaded before an amendment is void.
            self.fields[f"consent-{digest_of(study.consent)[:8]}"] = forms.BooleanField(
                label="I have read the consent text above, and I agree to take part"
            )

    def screening_answers(self) -> dict[str, str]:
        return {
            entry["question"]: self.cleaned_data[f"screening-{number}"]
            for number, entry in enumerate(self.study.screening)
        }


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def entry(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    if invitation is None:
        return render(request, "judge/unknown_link.html", status=404)
    study = invitation.study
    cookie = token_in(request, study.key)
    if invitation.revoked:
        if study.judges.filter(token_digest=token_digest(cookie)).exists():
            return redirect("rate", study.key)
        return render(request, "judge/unknown_link.html", status=404)
    try:
        response = enter(request, invitation, cookie)
    except ValidationError as refusal:
        return render(request, "judge/refused.html", {"study": study, "reasons": refusal.messages})
    # Nothing is stored yet. Having the token first makes a double click on Start one judge.
    if not cookie and request.method == "GET":
        remember(response, study, secrets.token_hex(TOKEN_BYTES))
    return response


def enter(request: HttpRequest, invitation: Invitation, cookie: str) -> HttpResponse:
    study = invitation.study
    holder = judges.holder_of(cookie)
    own = holder is not None and holder.study_id == study.pk
    participant = judges.participant_from(invitation, request.GET.dict(), known=own)
    # On a shared computer, the next person may start afresh from a plain open link.
    may_switch = not invitation.personal and study.platform == Study.Platform.NONE
    switching = may_switch and "new" in request.GET
    judge = None if switching else judges.returning_judge(invitation, participant, holder)
    form = EntryForm(study, request.POST if request.method == "POST" else None)
    if request.method == "POST" and (judge or form.is_valid()):
        usable = len(cookie) == 2 * TOKEN_BYTES and holder in (None, judge)
        token = cookie if usable else secrets.token_hex(TOKEN_BYTES)
        judges.join(
            invitation=invitation,
            token=token,
            participant=participant,
            consent=study.consent,
            answers={} if judge else form.screening_answers(),
        )
        return remember(redirect("rate", study.key), study, token)
    if judge is None:
        judges.check_room(invitation, participant)
    context = entry_context(study) | {"form": form, "judge": judge, "may_switch": may_switch}
    return render(request, "judge/entry.html", context)


def entry_context(study: Study) -> dict[str, Any]:
    setup = setup_of(study.key, study.revision)
    return {"study": study, "instructions": instructions_of(study), "setup": setup}
