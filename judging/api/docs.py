"""The OpenAPI schema, and a plain page drawn from it. Neither holds any of the site's data."""

from collections import defaultdict
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

Node = dict[str, Any]
BOUNDS = {
    "minimum": "at least {:,}",
    "maximum": "at most {:,}",
    "maxLength": "at most {:,} characters",
    "maxItems": "at most {:,} entries",
}


@cache
def api_schema() -> Node:
    return SchemaGenerator().get_schema(public=True)


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(api_schema())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    openapi = api_schema()
    sections = defaultdict(list)
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            sections[operation["tags"][0]].append(describe_operation(method, path, operation))
    shapes = {
        name: [
            describe_field(
                field, node, name.endswith("Request") and field in shape.get("required", ())
            )
            for field, node in shape.get("properties", {}).items()
        ]
        for name, shape in openapi["components"]["schemas"].items()
    }
    context = {"info": openapi["info"], "sections": sections.items(), "shapes": shapes}
    return render(request, "api/docs.html", context)


def describe_operation(method: str, path: str, operation: Node) -> Node:
    return {
        "id": operation["operationId"],
        "title": f"{method.upper()} {path}",
        "description": operation.get("description", ""),
        "parameters": [
            describe_field(each["name"], each["schema"] | each, each.get("required", False))
            for each in operation.get("parameters", ())
            if each["in"] == "query" or "enum" in each["schema"]
        ],
        "bodies": describe_content(operation.get("requestBody", {})),
        "answers": {
            status: describe_content(answer)
            for status, answer in operation["responses"].items()
            if status != "4XX"
        },
    }


def describe_content(message: Node) -> dict[str, Node]:
    return {media: type_of(body["schema"]) for media, body in message.get("content", {}).items()}


def describe_field(name: str, node: Node, required: bool) -> Node:
    # A database column's own bound tells the reader nothing.
    notes = [
        words.format(node[key]) for key, words in BOUNDS.items() if node.get(key, 2**31) < 2**30
    ]
    if choices := node.get("items", node).get("enum"):
        notes.append(f"one of {', '.join(map(str, choices))}")
    if node.get("default") not in (None, "", {}):
        notes.append(f"default {node['default']}")
    if node.get("nullable"):
        notes.append("may be null")
    return {
        "name": name,
        "type": type_of(node),
        "required": required,
        "description": node.get("description", ""),
        "notes": "; ".join(notes),
    }


def type_of(node: Node) -> Node:
    """`words` and then `shape`, if any, say it: "list of", "Study"."""
    if "allOf" in node:
        return type_of(node["allOf"][0])
    if "$ref" in node:
        return {"words": "", "shape": node["$ref"].rpartition("/")[2]}
    if node.get("type") == "array":
        inner = type_of(node["items"])
        return inner | {"words": f"list of {inner['words']}"}
    return {"words": "file" if node.get("format") == "binary" else node.get("type", "any")}
