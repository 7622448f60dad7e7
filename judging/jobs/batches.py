"""Loading a batch, as many small jobs that any worker can take."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Sum
from django.utils import timezone

import paraphraser
from judging.jobs.kinds import Outcome, Progress
from judging.jobs.queue import cancel, enqueue, fail, retry
from judging.models import Batch, Event, Job, Study
from judging.services.batches import Preview
from judging.services.outputs import Entry, store_outputs
from judging.services.setup import revise
from judging.services.studies import log

# Small enough for judges to start within seconds, and for workers to finish together.
COMPOUNDS_A_JOB = 5
# Small enough that judges on SQLite hardly notice the write lock.
OUTPUTS_A_JOB = 2500
BEHIND_REPORTS = 10


def start_batch(*, batch: Batch, preview: Preview) -> None:
    """Queue what the preview showed. Confirming twice queues it once."""
    if not preview.entries:
        raise ValidationError("This batch has nothing new to load.")
    compounds = batch.kind == Batch.Kind.COMPOUNDS
    jobs = [
        Job(
            kind="paraphrase" if compounds else "import",
            batch=batch,
            data=json.dumps(chunk).encode(),
            total=len(chunk),
            priority=BEHIND_REPORTS,
        )
        for chunk in chunks(preview.entries, COMPOUNDS_A_JOB if compounds else OUTPUTS_A_JOB)
    ]
    with transaction.atomic():
        if Batch.objects.filter(pk=batch.pk, confirmed_at=None).update(confirmed_at=timezone.now()):
            enqueue(jobs)
            revise(batch.study)
            if batch.study.opened_at:
                text = f"Added the batch “{batch.name}”, with {preview.prompts:,} prompts."
                log(batch.study, None, Event.Kind.AMENDED, text)
    batch.refresh_from_db(fields=["confirmed_at"])


@transaction.atomic
def cancel_batch(*, batch: Batch) -> None:
    """What has been loaded so far stays."""
    cancel(batch.jobs.all())
    revise(batch.study)


@transaction.atomic
def retry_batch(*, batch: Batch) -> None:
    retry(batch.jobs.all())
    revise(batch.study)


def chunks(entries: Sequence[Entry], size: int) -> Iterator[list[Entry]]:
    """A prompt's outputs stay together, so that they reach judges on one page."""
    by_prompt = defaultdict(list)
    for entry in entries:
        by_prompt[entry.key].append(entry)
    chunk: list[Entry] = []
    for outputs in by_prompt.values():
        chunk += outputs
        if len(chunk) >= size:
            yield chunk
            chunk = []
    if chunk:
        yield chunk


def chunk_of(job: Job) -> tuple[Batch, list[Entry]]:
    batch = Batch.objects.defer("content").select_related("study").get(jobs=job)
    return batch, [Entry(*row) for row in json.loads(bytes(job.data or b""))]


def import_chunk(job: Job, progress: Progress) -> Outcome:
    batch, entries = chunk_of(job)
    return partial(store_outputs, study=batch.study, entries=entries)


def paraphrase_chunk(job: Job, progress: Progress) -> Outcome:
    batch, compounds = chunk_of(job)
    progress(0, "Starting. The first run downloads the language model, which can take minutes.")
    entries = []
    try:
        for number, system in enumerate(batch.systems):
            found = paraphraser.paraphrase_many(
                [compound.prompt for compound in compounds],
                method=system["method"],
                top=batch.top,
                **system["options"],
            )
            for done, (compound, paraphrases) in enumerate(zip(compounds, found, strict=True), 1):
                entries += ranked(compound._replace(system=system["name"]), paraphrases, batch.top)
                progress((number * len(compounds) + done) // len(batch.systems))
    except paraphraser.ModelUnavailable as error:
        # The other chunks would each wait for the same download to fail.
        fail(batch.jobs.filter(state=Job.State.QUEUED), str(error))
        raise
    return partial(store_outputs, study=batch.study, entries=entries)


def ranked(blank: Entry, paraphrases: Sequence[paraphraser.Paraphrase], top: int) -> list[Entry]:
    """An entry for every rank, so that a missing paraphrase is on record."""
    found = [
        blank._replace(text=each.text, phrase=each.phrase, score=each.score, doubtful=each.doubtful)
        for each in paraphrases
    ]
    padded = found + [blank] * (top - len(found))
    return [entry._replace(rank=rank) for rank, entry in enumerate(padded, 1)]


@dataclass(frozen=True)
class BatchProgress:
    batch: Batch
    state: str
    done: int
    total: int
    note: str
    error: str


def batch_progress(study: Study) -> list[BatchProgress]:
    """A batch is in "preview" until it is confirmed, and then in one of a job's states."""
    tallies = (
        Job.objects.filter(batch__study=study)
        .values("batch", "state")
        .annotate(Sum("done"), Sum("total"), Max("note"), Max("error"))
    )
    by_batch = defaultdict(list)
    for tally in tallies:
        by_batch[tally["batch"]].append(tally)
    telling_first = ("running", "queued", "failed", "cancelled", "done")
    progress = []
    for batch in study.batches.defer("content").order_by("pk"):
        rows = by_batch[batch.pk]
        done = sum(row["done__sum"] for row in rows)
        progress.append(
            BatchProgress(
                batch=batch,
                state=min(
                    (row["state"] for row in rows), key=telling_first.index, default="preview"
                ),
                done=done,
                total=sum(row["total__sum"] for row in rows),
                note="" if done else max((row["note__max"] for row in rows), default=""),
                error=max((row["error__max"] for row in rows), default=""),
            )
        )
    return progress
