"""Every operation, driven from the schema. SCHEMA_EXAMPLES=50 looks harder."""

import os
import re

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from campaigns.services.accounts import tokens
from tests.support.api_world import World

EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", "3"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture
def schema(db, monkeypatch):
    # The whole test is one transaction, which the end of a request must not close.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    return schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler())


@pytest.fixture
def operations(schema):
    return [result.ok() for result in schema.get_all_operations()]


@pytest.fixture
def world(api, alice, bob):
    alice.is_admin = True
    alice.save()
    return World(api(alice), alice, bob)


def examples(strategy):
    drawn = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(strategy)
    def draw(case):
        drawn.append(case)

    draw()
    return drawn


def cases(operation, world):
    """The bare request, some that the schema allows, and some that it forbids."""
    ids = world.ids_for(operation)
    yield operation.Case(path_parameters=ids)
    if body := world.body_for(operation):
        yield operation.Case(path_parameters=ids, body=body, media_type="application/json")
    if operation.body or operation.query:
        for mode in GenerationMode:
            yield from examples(operation.as_strategy(generation_mode=mode, path_parameters=ids))
    if ids:
        yield operation.Case(path_parameters=dict.fromkeys(ids, "9" * 30))


def answer_to(case, **headers):
    """Undone at once, so that deleting an army or the account spoils nothing for the next."""
    with transaction.atomic():
        response = case.call(headers=headers)
        transaction.set_rollback(True)
    return response


def test_no_operation_fails_or_answers_outside_the_schema(operations, world, alice):
    login = f"Token {tokens.issue(alice)[1]}"
    faults, never_reached = {}, {}
    for operation in operations:
        statuses = set()
        for case in cases(operation, world):
            response = answer_to(case, Authorization=login)
            statuses.add(response.status_code)
            if str(response.status_code) not in operation.definition.raw["responses"]:
                faults[operation.label] = f"the schema does not name {response.status_code}: {response.text}"
            try:
                case.validate_response(response, checks=CHECKS)
            except FailureGroup as group:
                faults[operation.label] = f"{group.exceptions[0]}\n{case.query} {case.body!r:.500}"
        must_succeed = operation.method.upper() == "GET" or world.body_for(operation)
        if must_succeed and min(statuses) >= 300:
            never_reached[operation.label] = statuses
    assert not faults, "\n\n".join(f"{label}: {fault}" for label, fault in faults.items())
    assert not never_reached


def test_the_schema_says_which_reads_need_no_login(operations, world):
    reads = [operation for operation in operations if operation.method.upper() == "GET"]
    said = {read.label for read in reads if {} in read.definition.raw["security"]}
    asked = {
        read.label: read.Case(path_parameters=world.ids_for(read), query={"public": 1}) for read in reads
    }
    assert said == {label for label, case in asked.items() if answer_to(case).status_code == 200}


def test_no_shape_is_named_after_a_module(api):
    names = api().get("/api/v1/schema/").json()["components"]["schemas"]
    assert [name for name in names if not re.fullmatch("[A-Z][A-Za-z]+", name)] == []
