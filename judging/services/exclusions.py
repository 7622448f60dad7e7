"""Leaving a judge or an item out of the figures: with a reason, in the log, and reversibly."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import Truncator

from judging.models import Event, Item, Judge, Prompt
from judging.services import places
from judging.services.outputs import prompts_with, update_roles
from judging.services.setup import lock_study
from judging.services.studies import log

LONGEST_REASON = 300


def checked(reason: str) -> str:
    if not 0 < len(reason.strip()) <= LONGEST_REASON or "\0" in reason:
        raise ValidationError(f"Give a reason, of at most {LONGEST_REASON} characters.")
    return reason.strip()


@transaction.atomic
def exclude_judge(*, judge: Judge, actor: User | None, reason: str) -> None:
    judge = Judge.objects.select_for_update(no_key=True).get(pk=judge.pk)
    if not judge.exclusion:
        Judge.objects.filter(pk=judge.pk).update(exclusion=checked(reason))
        places.release_all_of(judge)
        text = f"Excluded judge {judge}. Reason: {reason.strip()}"
        log(judge.study, actor, Event.Kind.EXCLUDED, text, {"judge": judge.pseudonym})


@transaction.atomic
def reinstate_judge(*, judge: Judge, actor: User) -> None:
    judge = Judge.objects.select_for_update(no_key=True).get(pk=judge.pk)
    if judge.exclusion:
        failed = judge.state == Judge.State.FAILED_CHECKS
        state = Judge.State.FINISHED if failed else judge.state
        Judge.objects.filter(pk=judge.pk).update(exclusion="", state=state)
        places.retake_all_of(judge)
        text = f"Reinstated judge {judge}."
        log(judge.study, actor, Event.Kind.REINSTATED, text, {"judge": judge.pseudonym})


def exclude_item(*, item: Item, actor: User, reason: str) -> None:
    text = f"Excluded {name_of(item)}. Reason: {reason.strip()}"
    set_item_exclusion(item, checked(reason), actor, Event.Kind.EXCLUDED, text)


def reinstate_item(*, item: Item, actor: User) -> None:
    set_item_exclusion(item, "", actor, Event.Kind.REINSTATED, f"Reinstated {name_of(item)}.")


def name_of(item: Item) -> str:
    return f"“{Truncator(item.text).chars(80)}” for “{Truncator(item.prompt.text).chars(80)}”"


@transaction.atomic
def set_item_exclusion(item: Item, exclusion: str, actor: User, kind: str, text: str) -> None:
    study = lock_study(item.prompt.study)
    if item.prompt.role not in (Prompt.Role.RATED, Prompt.Role.EMPTY):
        raise ValidationError("Practice and check items are not in the figures.")
    if Item.objects.filter(pk=item.pk).exclude(exclusion=exclusion).update(exclusion=exclusion):
        update_roles(study, [item.prompt_id, page_for(item) if not exclusion else item.prompt_id])
        log(study, actor, kind, text, {"item": item.pk})


def page_for(item: Item) -> int:
    """An item that its page's judges never saw moves to a further page, to get its own."""
    prompt = Prompt.objects.select_for_update(no_key=True).get(pk=item.prompt_id)
    shown = list(prompt.assignments.values_list("item_ids", flat=True))
    if not shown or any(item.pk in item_ids for item_ids in shown):
        return prompt.pk
    parts = prompts_with(prompt.study, [prompt.digest]).count()
    further = prompt.study.prompts.create(
        text=prompt.text, digest=prompt.digest, part=parts + 1, role=Prompt.Role.EMPTY
    )
    Item.objects.filter(pk=item.pk).update(prompt=further)
    return further.pk
