"""The chronicle and its posts, in pages and in the API."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.models.highlights import KeptHighlights
from campaigns.models.picture import Picture
from campaigns.models.post import Post
from campaigns.services.accounts import erasure
from campaigns.services.campaigns import access, archives, deletion, imports, members
from campaigns.services.campaigns.chronicle import entries, posts
from tests.support.battles import client_of, log_in
from tests.support.campaigns import club
from tests.support.pictures import upload

pytestmark = pytest.mark.django_db

MARKUP = """<script>window.ran = 1</script> <img src=x onerror="window.ran = 1">
[link](javascript:window.ran=1) **held**"""


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olga"), alice, bob)


def at(name, campaign, *more):
    return reverse(name, args=[campaign.id, *more])


def written(user, campaign, photographs=0, **fields):
    uploads = [posts.Upload(upload(), f"View {n}") for n in range(photographs)]
    return posts.write(access.get(user, campaign.id), {"title": "Dawn", **fields}, uploads)


def test_a_post_is_written_edited_and_deleted_with_its_photographs(campaign, alice):
    client = client_of(alice)
    typed = {
        "title": "Dawn",
        "text": "**Held**",
        "game": "1",
        "file": [upload(), upload()],
        "caption": ["Ford", ""],
    }
    page = client.post(at("campaign-post-new", campaign), typed, follow=True).text
    for part in ("<strong>Held</strong>", 'alt="Ford"', 'alt="Photograph 2 of Dawn"'):
        assert part in page
    post = Post.objects.get()
    for url in (
        at("campaign", campaign),
        at("campaign-chronicle", campaign),
        at("campaign-game", campaign, 1),
    ):
        assert post.get_absolute_url() in client.get(url).text
    first, second = post.photographs.all()
    changes = {
        "title": "Dusk",
        "remove": first.pk,
        f"caption.{second.pk}": "Mill",
        "file": upload(),
        "caption": "Gate",
    }
    assert "edited" in client.post(at("campaign-post-edit", campaign, post.pk), changes, follow=True).text
    assert [one.caption for one in post.photographs.all()] == ["Mill", "Gate"]
    assert Picture.objects.count() == 2
    client.post(at("campaign-post-delete", campaign, post.pk))
    assert (Post.objects.count(), Picture.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        (lambda: {"title": " "}, "Title cannot be blank"),
        (lambda: {"text": "Our tale" + "x" * posts.MAX_TEXT}, "Text"),
        (lambda: {"title": "a\x00"}, "Title"),
        (lambda: {"game": "7"}, "not one of this campaign"),
        (lambda: {"file": [upload(), SimpleUploadedFile("notes.png", b"words")]}, "notes.png"),
        (lambda: {"file": [upload() for _ in range(9)]}, "limited to 8"),
        (lambda: {"file": upload(), "caption": "x" * 201}, "Caption must be at most 200"),
    ],
)
def test_a_refused_post_keeps_what_was_typed_and_stores_nothing(campaign, alice, wrong, told):
    page = client_of(alice).post(
        at("campaign-post-new", campaign), {"title": "Dawn", "text": "Our tale"} | wrong()
    )
    assert page.status_code == 400
    assert told in page.text.partition('role="alert">')[2].partition("</p>")[0]
    assert "Our tale" in page.text
    assert (Post.objects.count(), Picture.objects.count()) == (0, 0)


def test_posts_are_limited_in_number(campaign, alice, bob, api, monkeypatch):
    monkeypatch.setattr(posts, "MAX_FOR_A_MEMBER", 1)
    monkeypatch.setattr(posts, "MAX_FOR_A_CAMPAIGN", 2)
    url = at("api:campaign-posts", campaign)
    answers = [api(user).post(url, {"title": "Dawn"}) for user in (alice, alice, bob, campaign.organizer)]
    assert [one.status_code for one in answers] == [201, 429, 201, 429]


@pytest.mark.parametrize("public", [False, True])
def test_who_may_read_write_edit_and_delete(make_user, alice, bob, api, public):
    campaign = club(make_user("olga"), alice, bob, public=public)
    campaign.do("report", game=1, points=[1, 0])
    spectator = make_user("sam")
    campaign.seen.row.members.create(user=spectator, name="sam")
    people = {"author": alice, "player": bob, "organizer": campaign.organizer, "spectator": spectator}
    for role, user in (people | {"outsider": make_user("oz"), "nobody": None}).items():
        client, calls, reads = client_of(user) if user else Client(), api(user), public or role in people

        def check(allowed, page, call, user=user, reads=reads):
            refusal = 403 if reads else 404
            if page is not None:
                to_login = page.get("Location", "").startswith(reverse("login"))
                assert (page.status_code < 400 and not to_login) == allowed, page.request
                assert allowed or (page.status_code == refusal if user else to_login), page.request
            if call is not None:
                assert call.status_code in ((200, 201, 204) if allowed else (refusal if user else 401,)), (
                    call.request
                )

        post, other = written(alice, campaign).pk, written(alice, campaign).pk
        for name, *more in [("campaign-chronicle",), ("campaign-post", post)]:
            check(reads, client.get(at(name, campaign, *more)), calls.get(at(f"api:{name}", campaign, *more)))
        check(reads, None, calls.get(at("api:campaign-posts", campaign)))
        check(reads, None, calls.get(at("api:campaign-recap", campaign, 1)))
        writes, one, draft = (
            role in ("author", "player", "organizer"),
            at("api:campaign-post", campaign, post),
            {"title": "A"},
        )
        check(writes, client.post(at("campaign-post-preview", campaign)), None)
        check(
            writes,
            client.post(at("campaign-post-new", campaign), draft),
            calls.post(at("api:campaign-posts", campaign), draft),
        )
        check(
            role == "author",
            client.post(at("campaign-post-edit", campaign, post), draft),
            calls.patch(one, draft),
        )
        check(role == "author", None, client.post(f"{one}photographs/", {"file": upload()}))
        check(
            role in ("author", "organizer"),
            client.post(at("campaign-post-delete", campaign, other)),
            calls.delete(one),
        )


def test_a_post_is_not_reached_through_another_campaign(campaign, alice, bob):
    post, mine = written(alice, campaign), club(bob)
    assert client_of(bob).post(at("campaign-post-delete", mine, post.pk)).status_code == 404


def test_the_api_writes_a_post_and_reads_the_chronicle(campaign, alice, api):
    client, url = api(alice), at("api:campaign-posts", campaign)
    campaign.fight()
    campaign.confirm()
    one = f"{url}{client.post(url, {'title': 'Dawn', 'text': '*So*', 'game': 1}).json()['id']}/"
    [photograph] = (
        client_of(alice)
        .post(f"{one}photographs/", {"file": upload(), "caption": "Ford"})
        .json()["photographs"]
    )
    client.patch(one, {"game": None, "captions": {photograph["picture"]["id"]: "Mill"}})
    assert client.patch(one, {"captions": {"other": "x"}}).json()["field"] == "captions"
    post, game = client.get(at("api:campaign-chronicle", campaign)).json()
    assert (post["title"], post["post"]["game"], post["post"]["photographs"][0]["caption"]) == (
        "Dawn",
        None,
        "Mill",
    )
    assert "<em>So</em>" in post["post"]["html"]
    assert game["recap"] == client.get(at("api:campaign-recap", campaign, 1)).json()
    assert game["recap"]["units"][0]["unit"] == "Alice Alpha"


def test_the_chronicle_is_newest_first_by_round_and_paged(campaign, alice, monkeypatch):
    client = client_of(alice)
    assert "The story so far" not in client.get(at("campaign", campaign)).text
    written(alice, campaign, title="Before")
    campaign.do("report", game=1, points=[1, 0])
    written(alice, campaign, title="After")
    campaign.do("open_round")
    written(alice, campaign, title="Next")
    monkeypatch.setattr(entries, "PAGE", 3)
    pages = [entries.page(campaign.seen, number).sections for number in (1, 2)]
    assert [[(one.round, [entry.title for entry in one.entries]) for one in page] for page in pages] == [
        [(2, ["Next"]), (1, ["After", "alice v bob"])],
        [(1, ["Before"])],
    ]
    assert client.get(at("campaign-chronicle", campaign), {"page": 3}).status_code == 404
    assert at("campaign-timeline", campaign) in client.get(at("campaign-chronicle", campaign)).text


def test_more_games_and_posts_cost_no_more_queries_even_at_the_first_reading(make_user):
    def cost(count):
        players = [make_user(f"p{count}-{n}") for n in range(2 * count)]
        campaign = club(players[0], *players)
        for game in range(1, count + 1):
            written(players[game], campaign, 1)
            campaign.fight(game)
            campaign.confirm(game)
        client, counts = client_of(players[0]), []
        KeptHighlights.objects.all().delete()
        for name in ("campaign-chronicle", "campaign-chronicle", "campaign", "api:campaign-chronicle"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(at(name, campaign)).status_code == 200
            counts.append(len(queries))
        return counts

    assert cost(1) == cost(4)


def test_erasing_an_account_takes_its_posts_and_photographs(campaign, alice, bob, password):
    written(alice, campaign, 1)
    kept = written(bob, campaign, 1)
    erasure.delete_account(alice, password, "")
    assert (list(Post.objects.all()), Picture.objects.count()) == ([kept], 1)


def test_posts_move_with_their_campaign_and_are_erased_there_too(campaign, alice, password):
    before = written(alice, campaign, 2, text="*So*", game=1)
    exported = b"".join(archives.export(campaign.organizer, campaign.id))
    deletion.delete(campaign.organizer, campaign.id)
    assert not Post.objects.exists()
    imports.take_in(campaign.organizer, io.BytesIO(exported))
    after = Post.objects.get()
    for field in ("title", "text", "game", "member_id", "round", "seq", "created_at"):
        assert getattr(after, field) == getattr(before, field)
    assert [one.caption for one in after.photographs.all()] == ["View 0", "View 1"]
    members.claim_seat(
        alice, members.offer_seat(campaign.organizer, campaign.id, campaign.seats[0]).live_claim
    )
    assert posts.may_edit(access.get(alice, campaign.id), after)
    erasure.delete_account(alice, password, "")
    assert (Post.objects.count(), Picture.objects.count()) == (0, 0)


@pytest.mark.browser
def test_markup_stays_harmless_and_a_lost_connection_loses_nothing(
    campaign, alice, bob, live_server, new_page, console_errors
):
    writer, reader = new_page(), new_page(bypass_csp=True)
    log_in(writer, alice, live_server.url)
    log_in(reader, bob, live_server.url)
    writer.goto(live_server.url + at("campaign-post-new", campaign))
    writer.get_by_label("Title").fill("<i>Dawn</i>")
    writer.get_by_label("Text").fill(f"{MARKUP} ![far]({live_server.url}/far.png)")
    writer.locator("#preview strong").wait_for()
    writer.get_by_label("Photographs").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": upload().read()}
    )
    writer.get_by_label("Caption for a.png").fill('" onload="window.ran = 1')
    writer.context.set_offline(True)
    writer.get_by_role("button", name="Post it").click()
    writer.get_by_text("There is no connection").wait_for()
    writer.context.set_offline(False)
    console_errors.clear()
    writer.get_by_role("button", name="Post it").click()
    writer.get_by_role("link", name="Edit").wait_for()
    reader.goto(live_server.url + at("campaign-chronicle", campaign))
    article = reader.locator("article")
    assert "<script>window.ran = 1</script>" in article.inner_text()
    assert article.locator("img").get_attribute("alt") == '" onload="window.ran = 1'
    assert article.locator("script, i, .markdown img, [href^=javascript]").count() == 0
    assert reader.evaluate("window.ran") is None
