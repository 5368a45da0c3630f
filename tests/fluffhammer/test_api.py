import re

import pytest
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

pytestmark = pytest.mark.urls("tests.fluffhammer.routes")

ECHO = "/api/v1/echo/"


def test_a_view_reads_and_answers_with_structs_whatever_the_client_accepts(api, alice):
    response = api(alice).post(ECHO, {"shots": 2}, HTTP_ACCEPT="text/html")
    assert (response.status_code, response.json()) == (201, {"shots": 2})


@pytest.mark.parametrize("header", ["", "Token", "Token wrong", "Token ÿ"])
def test_no_login_is_401(api, header):
    response = api().post(ECHO, {"shots": 2}, HTTP_AUTHORIZATION=header)
    assert (response.status_code, response.json()["code"]) == (401, "not_logged_in")
    assert response["WWW-Authenticate"] == "Token"


def test_the_browsers_login_works_only_with_its_csrf_token(alice):
    client = Client(enforce_csrf_checks=True)
    client.force_login(alice)
    client.cookies["csrftoken"] = "a" * 32
    assert client.post(ECHO, {"shots": 1}, "application/json").json()["code"] == "forbidden"
    assert client.post(ECHO, {"shots": 1}, "application/json", HTTP_X_CSRFTOKEN="a" * 32).status_code == 201


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "shots: is required"),
        (b'{"shots": "two"}', 400, "shots: expected a whole number"),
        (b'{"shots": NaN}', 400, "not valid JSON"),
        (b'{"shots": 1e999}', 400, "out of range"),
        (b'{"shots": "\xff"}', 400, "not valid JSON"),
        (b'{"shots": "\\u0000"}', 400, "not text"),
        (b"null", 400, "expected an object"),
        (b"[" * 30 + b"]" * 30, 400, "nested"),
        (b"[" * 40_000 + b"]" * 40_000, 400, "nested"),
        (b" " * 100_001, 413, "past the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_body_is_refused_with_its_cause(api, alice, body, status, cause):
    response = api(alice).post(ECHO, body, content_type="application/json")
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_form_is_told_which_header_to_send(api, alice):
    response = api(alice).post(ECHO, {"shots": 2}, format="multipart")
    assert response.status_code == 415
    assert "Content-Type: application/json" in response.json()["detail"]


@pytest.mark.parametrize(
    ("address", "status", "expected"),
    [
        ("fail/bad/", 400, {"code": "bad_input", "field": "range"}),
        ("fail/breach/", 422, {"code": "against_the_rules", "rule": "wrong_turn", "overridable": True}),
        ("fail/impossible/", 422, {"code": "impossible", "rule": "dead_unit", "overridable": False}),
        ("fail/not-yours/", 403, {"code": "forbidden", "rule": "other_seat", "overridable": False}),
        ("fail/forbidden/", 403, {"code": "forbidden"}),
        ("fail/missing/", 404, {"code": "not_found"}),
        ("fail/%00/", 404, {"code": "not_found"}),
        ("no-such-route/", 404, {"code": "not_found"}),
        ("echo/", 405, {"code": "method_not_allowed"}),
        ("fail/conflict/", 409, {"code": "conflict"}),
        ("fail/too-many/", 429, {"code": "too_many"}),
        ("fail/database/", 503, {"code": "unavailable"}),
        ("fail/bug/", 500, {"code": "server_error"}),
    ],
)
def test_every_failure_has_the_one_shape(api, alice, address, status, expected):
    client = api(alice)
    client.raise_request_exception = False
    response = client.get(f"/api/v1/{address}")
    answer = response.json()
    assert "secret" not in answer.pop("detail")
    assert (response.status_code, answer) == (status, expected)


def test_a_post_that_forgets_the_last_slash_is_sent_on_with_its_body(api, alice):
    response = api(alice).post(ECHO.rstrip("/"), {"shots": 2})
    assert (response.status_code, response["Location"]) == (308, ECHO)


def test_the_schema_is_public_valid_and_describes_every_route(client):
    GENERATOR_STATS.reset()
    response = client.get("/api/v1/schema/")
    schema = response.json()
    validate_schema(schema)
    assert not GENERATOR_STATS, "a view lacks @documented"
    assert schema["openapi"] == "3.1.0"
    body = schema["paths"][ECHO]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert schema["components"]["schemas"][body["$ref"].rpartition("/")[2]]["required"] == ["shots"]
    references = re.findall(r'"#/components/schemas/([^"]+)"', response.text)
    assert set(references) <= set(schema["components"]["schemas"])
