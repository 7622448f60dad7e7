"""Label Studio's JSON export, in which each task holds its annotations.

A task's data becomes `Input.` columns and its results `Answer.` columns, as on Mechanical Turk.
"""

from typing import Any

from judging.tables.errors import TableError

# The result types that judge a whole task. The others mark spans or regions, or hold free text.
JUDGEMENTS = ("rating", "choices", "number", "taxonomy", "selected")


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list)


def annotations_of(task: dict[str, Any]) -> list[dict[str, Any]]:
    """A record for each annotation. Drafts and a model's predictions are not ratings."""
    inputs = {f"Input.{key}": value for key, value in task["data"].items()}
    try:
        return [
            {
                "id": task.get("id"),
                "annotation_id": annotation.get("id"),
                "annotator": annotator_of(annotation),
                "was_cancelled": bool(annotation.get("was_cancelled")),
                **inputs,
                **answers_of(annotation),
            }
            for annotation in task["annotations"]
        ]
    except (AttributeError, KeyError, TypeError) as error:
        raise TableError(
            f"The annotations of task {task.get('id')} are not in Label Studio's export format."
        ) from error


def annotator_of(annotation: dict[str, Any]) -> Any:
    annotator = annotation.get("completed_by")
    if isinstance(annotator, dict):
        return annotator.get("id", annotator.get("email"))
    return annotator


def answers_of(annotation: dict[str, Any]) -> dict[str, Any]:
    return {
        f"Answer.{result['from_name']}": result["value"][kind]
        for result in annotation.get("result") or []
        for kind in JUDGEMENTS
        if kind in result.get("value", {}) and not {"start", "x"} & result["value"].keys()
    }
