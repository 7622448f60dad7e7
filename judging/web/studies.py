"""The list of studies, and one study's overview and settings."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from judging.jobs.batches import batch_progress
from judging.models import Job, Prompt, Study
from judging.services import members, studies
from judging.services.invitations import open_link
from judging.services.members import Role
from judging.web.access import SignedInRequest, study_action, study_page
from judging.web.links import address_of
from judging.web.study_forms import StudyForm, question_forms, specs_in

STUDIES_A_PAGE = 50
EMPTY_PROMPTS_NAMED = 20


@login_required
@require_safe
def study_list(request: SignedInRequest) -> HttpResponse:
    visible = members.visible_studies(request.user).order_by("-pk")
    page = Paginator(visible, STUDIES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "studies/list.html", {"page": page})


@login_required
def new_study(request: SignedInRequest) -> HttpResponse:
    return study_form(request, None, "studies/new.html")


@study_page(Role.EDITOR)
def study_settings(request: SignedInRequest, study: Study) -> HttpResponse:
    return study_form(request, study, "studies/settings.html")


def study_form(request: SignedInRequest, study: Study | None, template: str) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form, questions = StudyForm(data, study), question_forms(data, study)
    if form.is_valid() and questions.is_valid():
        try:
            if study is None:
                created = studies.create_study(
                    owner=request.user, settings=form.settings(), questions=specs_in(questions)
                )
                return redirect("new-batch", created.pk)
            studies.change_study(
                study=study,
                actor=request.user,
                settings=form.settings(),
                questions=specs_in(questions),
                reason=form.cleaned_data["reason"],
            )
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, "Saved.")
            return redirect("study", study.pk)
    return render(request, template, {"study": study, "form": form, "questions": questions})


@study_page()
def overview(request: SignedInRequest, study: Study) -> HttpResponse:
    batches = batch_progress(study)
    empty = study.prompts.filter(role=Prompt.Role.EMPTY)
    invitation = open_link(study) if request.may_edit else None
    context = {
        "study": study,
        "batches": batches,
        "loading": any(batch.state in Job.UNFINISHED for batch in batches),
        "empty_count": empty.count(),
        "empty_prompts": empty.order_by("pk")[:EMPTY_PROMPTS_NAMED],
        "link": invitation and address_of(request, invitation, study),
    }
    return render(request, "studies/overview.html", context)


@study_action("study")
def open_study(request: SignedInRequest, study: Study) -> str:
    studies.open_study(study=study, actor=request.user)
    return "The study is open, and its plan is frozen."


@study_action("study")
def close_study(request: SignedInRequest, study: Study) -> str:
    studies.close_study(study=study, actor=request.user)
    return "The study is closed."


@study_action("study")
def copy_study(request: SignedInRequest, study: Study) -> HttpResponse:
    copy = studies.copy_study(study=study, owner=request.user)
    messages.success(request, "This is the copy: a draft with no judges and no ratings.")
    return redirect("study", copy.pk)


@study_page()
def team(request: SignedInRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "memberships": study.memberships.select_related("user").order_by("pk"),
        "roles": Role.values,
        "is_owner": members.may(request.user, study, Role.OWNER),
        "page": Paginator(study.events.select_related("actor").reverse(), 50).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "studies/team.html", context)


@study_action("team", Role.OWNER)
def set_member(request: SignedInRequest, study: Study) -> HttpResponse | None:
    username = request.POST.get("username", "").strip()
    members.set_member(study=study, username=username, role=request.POST.get("role") or None)
    return None if members.may(request.user, study, Role.VIEWER) else redirect("studies")


@study_action("team", Role.OWNER)
def delete_study(request: SignedInRequest, study: Study) -> HttpResponse:
    if request.POST.get("title", "").strip() != study.title:
        raise ValidationError("To delete the study, type its title exactly.")
    studies.delete_study(study=study)
    messages.success(request, "The study was deleted.")
    return redirect("studies")
