"""schemathesis against our own schema, in process, on the ids of a real study.

EVALSITE_FUZZ_EXAMPLES sets how many requests each operation gets.
"""

import json
import os

import hypothesis
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from drf_spectacular.validation import validate_schema
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

EXAMPLES = int(os.environ.get("EVALSITE_FUZZ_EXAMPLES", 6))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def test_the_schema_is_valid_and_describes_every_operation(client, db):
    schema = client.get("/api/schema/").json()
    validate_schema(schema)
    page = client.get("/api/docs/").text
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            assert operation["description"]
            assert f"{method.upper()} {path}" in page
    assert "participant_id" not in json.dumps(schema)


def test_no_request_breaks_the_server_or_the_schema(script, furnished, request):
    # As Django's own test client does, or the end of a request would close the test's transaction.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    schema = schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application())
    headers = {"Authorization": f"Bearer {script.token}"}
    operations = [result.ok() for result in schema.get_all_operations()]
    reached = set()
    for operation in operations:
        real = {each.name: furnished.ids.get(each.name) for each in operation.path_parameters}
        real = {name: value for name, value in real.items() if value}
        has_input = operation.body or operation.query or len(real) < len(operation.path_parameters)
        modes = list(schemathesis.GenerationMode)[: 2 if has_input else 1]
        for mode in modes:

            @hypothesis.settings(
                max_examples=EXAMPLES if has_input else 1,
                suppress_health_check=list(hypothesis.HealthCheck),
            )
            @hypothesis.given(case=operation.as_strategy(generation_mode=mode))
            def ask(case):
                case.path_parameters.update(real)  # noqa: B023
                with transaction.atomic():
                    response = case.call_and_validate(headers=headers, checks=CHECKS)
                    transaction.set_rollback(True)
                if response.status_code not in (401, 404, 429):
                    reached.add(case.operation.label)

            ask()
    assert reached == {operation.label for operation in operations}
