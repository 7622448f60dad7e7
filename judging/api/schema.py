"""What the OpenAPI schema cannot work out from the views."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

from judging.api.problems import Problem


class SchemaWithProblems(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            problem = self.resolve_serializer(Problem(), "response").ref
            operation["responses"]["4XX"] = {
                "description": "The request was refused.",
                "content": {"application/json": {"schema": problem}},
            }
        return operation

    def get_tags(self) -> list[str]:
        return [self.view.basename.removeprefix("api-")]


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "judging.api.tokens.HashedTokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def merge_blank_alternatives(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Our patterns match empty text, so "exactly one of the pattern or empty" would forbid it."""
    for shape in result["components"]["schemas"].values():
        for field in shape.get("properties", {}).values():
            if field.get("oneOf", [])[1:] == [{"type": "string", "maxLength": 0}]:
                field |= field.pop("oneOf")[0]
    return result
