"""A judge's turn: one transaction that stores a page of ratings and finds the next page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from judging.models import Assignment, Item, Judge, Rating, Study
from judging.models.access import token_digest
from judging.services import places
from judging.services.assignments import (
    Page,
    Pause,
    apply_check_rule,
    lapsed,
    next_page,
    resume,
)
from judging.services.setup import Setup, setup_of

Kind = Assignment.Kind

# {(the item's position on the page, the question's position): a value, or None for "can't judge"}
Values = Mapping[tuple[int, int], int | None]


@dataclass(frozen=True)
class Answers:
    values: Values
    comment: str = ""
    suggestion: str = ""


def find_judge(key: str, token: str, *, lock: bool = False) -> tuple[Setup, Judge]:
    """Raises Judge.DoesNotExist unless `token` stands for a judge of the study with this key."""
    judges = Judge.objects.annotate(revision=F("study__revision"))
    if lock:
        judges = judges.select_for_update(of=("self",), no_key=True)
    judge = judges.get(token_digest=token_digest(token), study__key=key)
    return setup_of(key, judge.revision), judge


@contextmanager
def turn(key: str, token: str) -> Iterator[tuple[Setup, Judge]]:
    """A judge does one thing at a time, however many tabs or retries they have going."""
    with transaction.atomic():
        setup, judge = find_judge(key, token, lock=True)
        yield setup, judge
        judge.save(update_fields=["state", "done", "last_page", "finished_at"])


def find_assignment(judge: Judge, number: int, *, lock: bool = False) -> Assignment:
    assignments = Assignment.objects.select_for_update(no_key=True) if lock else Assignment.objects
    return assignments.get(judge_id=judge.pk, number=number)


def submit(setup: Setup, judge: Judge, assignment: Assignment, answers: Answers) -> Page | Pause:
    """Store a page within a `turn`. Sending it again replaces its answers and adds nothing."""
    study = setup.study
    if study.state != Study.State.OPEN:
        raise ValidationError("The study has closed, so this page was not saved.")
    if judge.state == Judge.State.FAILED_CHECKS:
        return Pause.ENDED
    first_time = assignment.submitted_at is None
    was_live = first_time and not lapsed(assignment)
    assignment.comment, assignment.suggestion = answers.comment, answers.suggestion
    if first_time:
        complete(study, judge, assignment, answers.values)
    assignment.save(
        update_fields=[
            "comment",
            "suggestion",
            "submitted_at",
            "seconds",
            "passed",
            "holds_place",
            "expires_at",
        ]
    )
    store_ratings(setup, assignment, answers.values)
    if first_time and assignment.kind == Kind.CHECK and not assignment.passed:
        apply_check_rule(study, judge)
    return next_page(setup, judge) if was_live else resume(setup, judge)


def complete(study: Study, judge: Judge, assignment: Assignment, values: Values) -> None:
    assignment.submitted_at = timezone.now()
    assignment.seconds = (assignment.submitted_at - assignment.shown_at).total_seconds()
    assignment.expires_at = None
    if lapsed(assignment) and not judge.exclusion:
        assignment.holds_place = places.take_place(study, assignment.prompt_id)
    if assignment.kind in (Kind.PRACTICE, Kind.CHECK):
        assignment.passed = all(
            item.accepts(values[position, 0]) for position, item in enumerate(items_of(assignment))
        )
    judge.done[assignment.kind] = judge.done.get(assignment.kind, 0) + 1


def items_of(assignment: Assignment) -> list[Item]:
    items = Item.objects.in_bulk(assignment.item_ids)
    return [items[pk] for pk in assignment.item_ids]


def store_ratings(setup: Setup, assignment: Assignment, values: Values) -> None:
    ratings = [
        Rating(
            judge_id=assignment.judge_id,
            assignment_id=assignment.pk,
            item_id=item_id,
            question_id=question.pk,
            kind=assignment.kind,
            value=values[position, question.position],
            low=question.low,
            high=question.high,
            seconds=(assignment.seconds or 0) / len(values),
        )
        for position, item_id in enumerate(assignment.item_ids)
        for question in setup.questions
    ]
    Rating.objects.bulk_create(
        ratings,
        update_conflicts=True,
        unique_fields=["judge", "item", "question", "kind"],
        update_fields=["value", "at"],
    )


def stored_answers(assignment: Assignment) -> Answers:
    rows = assignment.ratings.values_list("item_id", "question__position", "value")
    values = {(assignment.item_ids.index(item), question): value for item, question, value in rows}
    return Answers(values, assignment.comment, assignment.suggestion)
