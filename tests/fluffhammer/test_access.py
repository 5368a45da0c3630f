import pytest
from django.urls import URLResolver, get_resolver

pytestmark = [pytest.mark.urls("tests.fluffhammer.routes"), pytest.mark.django_db]


def views(patterns):
    for pattern in patterns:
        yield from views(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern]


def test_every_route_says_who_may_use_it():
    routes = list(views(get_resolver("fluffhammer.urls").url_patterns))
    unsaid = [
        route for route in routes if not hasattr(getattr(route.callback, "cls", route.callback), "access")
    ]
    assert routes
    assert unsaid == []


def test_a_visitor_is_sent_to_log_in_and_then_back(client):
    assert client.get("/whoami/")["Location"].endswith("?next=/whoami/")


def test_a_live_page_whose_login_ran_out_comes_back_to_the_page_and_not_the_fragment(client):
    response = client.get("/whoami/", headers={"HX-Request": "true", "HX-Current-URL": "http://localhost/a/"})
    assert response["HX-Redirect"].endswith("?next=/a/")


def test_only_a_site_admin_opens_an_admins_page(client, alice, make_user):
    client.force_login(alice)
    assert client.get("/admins-only/").status_code == 403
    client.force_login(make_user("Olga", is_admin=True))
    assert client.get("/admins-only/").text == "Olga"


@pytest.mark.parametrize(
    ("how", "status", "words"),
    [
        ("bad", 400, "is &lt;b&gt;too&lt;/b&gt; far"),
        ("forbidden", 403, "not allowed to do that"),
        ("missing", 404, "not yours to see"),
        ("conflict", 409, "got there first"),
        ("breach", 422, "not your turn"),
        ("too-many", 429, "too many"),
        ("database", 503, "database is not available"),
        ("bug", 500, "server"),
    ],
)
def test_a_refusal_becomes_a_page(client, how, status, words):
    client.raise_request_exception = False
    response = client.get(f"/fail/{how}/")
    assert response.status_code == status
    assert words in response.text
    assert "secret detail" not in response.text
    assert response["Content-Security-Policy"].startswith("default-src 'self';")


@pytest.mark.parametrize(
    "host", ["192.168.1.20:8000", "[::1]:8000", "localhost", "laptop", "laptop.local:80"]
)
def test_addresses_and_local_names_need_no_setting(client, host):
    assert client.get("/healthz", headers={"Host": host}).json() == {"status": "ok"}


def test_a_domain_name_must_be_listed(client, settings):
    refused = client.get("/healthz", headers={"Host": "league.example.org"})
    assert refused.status_code == 400
    assert "FLUFFHAMMER_ALLOWED_HOSTS" in refused.text
    settings.KNOWN_HOSTS = ["league.example.org"]
    assert client.get("/healthz", headers={"Host": "league.example.org"}).status_code == 200


def test_an_upload_past_the_limit_is_refused(client):
    response = client.post("/whoami/", b" " * 21 * 1024 * 1024, "text/plain")
    assert response.status_code == 413
    assert "20 MB" in response.text


def test_a_browser_loads_the_home_page_and_reports_what_the_policy_blocks(live_server, page, console_errors):
    page.goto(live_server.url)
    assert page.evaluate("document.styleSheets.length") > 0
    assert console_errors == []
    with page.expect_console_message():
        page.evaluate("document.body.setAttribute('style', 'color: red')")
    assert "Content Security Policy" in console_errors.pop()
