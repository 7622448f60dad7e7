"""Judge links."""

import secrets

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from judging.models import Invitation, Judge, Study
from judging.models.access import token_digest
from judging.services.setup import lock_study

SELECTOR_LENGTH = 12
MOST_LINKS_AT_ONCE = 1000
# Prolific fills these in for each participant.
PROLIFIC_QUERY = (
    "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)


def token_of(invitation: Invitation) -> str:
    signature = salted_hmac("invitation", invitation.selector, algorithm="sha256").hexdigest()
    return invitation.selector + signature[:32]


def path_of(invitation: Invitation, study: Study) -> str:
    for_prolific = study.platform == Study.Platform.PROLIFIC and not invitation.personal
    return reverse("join", args=[token_of(invitation)]) + (PROLIFIC_QUERY if for_prolific else "")


def create_invitation(
    *, study: Study, personal: bool = False, judge: Judge | None = None
) -> Invitation:
    selector = secrets.token_hex(SELECTOR_LENGTH // 2)
    invitation = Invitation(study=study, selector=selector, personal=personal, judge=judge)
    invitation.token_digest = token_digest(token_of(invitation))
    invitation.save()
    return invitation


@transaction.atomic
def create_personal_links(*, study: Study, count: int) -> list[Invitation]:
    if not 1 <= count <= MOST_LINKS_AT_ONCE:
        raise ValidationError(f"Ask for 1 to {MOST_LINKS_AT_ONCE:,} links at a time.")
    return [create_invitation(study=study, personal=True) for _ in range(count)]


def open_link(study: Study) -> Invitation | None:
    return study.invitations.filter(personal=False, revoked=False).first()


@transaction.atomic
def ensure_open_link(*, study: Study) -> Invitation:
    return open_link(lock_study(study)) or create_invitation(study=study)


def find_invitation(token: str) -> Invitation | None:
    """It may have been revoked."""
    invitations = Invitation.objects.select_related("study")
    invitation = invitations.filter(selector=token[:SELECTOR_LENGTH]).first()
    if invitation and (
        constant_time_compare(token_digest(token), invitation.token_digest)
        or constant_time_compare(token, token_of(invitation))
    ):
        return invitation
    return None


@transaction.atomic
def revoke(*, invitation: Invitation) -> None:
    """Revoking a personal link also signs its judge out. Their ratings stay."""
    Invitation.objects.filter(pk=invitation.pk).update(revoked=True)
    Judge.objects.filter(invitations=invitation).update(
        token_digest=token_digest(secrets.token_urlsafe())
    )
