"""The checklist before turn 1, on the page and in the API."""

from playwright.sync_api import expect

from campaigns.services.battles import battles
from rules.core.missions import Mission
from tests.campaigns.web.battles.test_battle_table import button
from tests.campaigns.web.battles.test_two_phones import phone_of
from tests.support.battles import client_of
from tests.support.processes import wait_for
from tests.support.sheets import BIKES, CAPTAIN, starter_battle

RAID = Mission(slug="raid", name="Raid", attacker_and_defender=True)


def test_only_a_battle_with_a_mission_is_prompted_and_only_until_play_begins(alice, bob):
    plain, raid = starter_battle(alice, bob), starter_battle(alice, bob, mission=RAID)
    get = client_of(alice).get
    assert "Before turn 1" not in get(f"/battles/{plain}/").text
    assert "Before turn 1" in get(f"/battles/{plain}/sheet/?_sheet=menu").text
    assert "Before turn 1: 6 steps to settle" in get(f"/battles/{raid}/").text
    battles.act(alice, raid, {"kind": "next_phase"})
    assert "Before turn 1" not in get(f"/battles/{raid}/").text


def test_the_state_the_story_the_card_and_the_audit_follow_the_checklist(api, alice, bob):
    battle = starter_battle(alice, bob, mission=RAID)
    url, red, blue = f"/api/v1/battles/{battle}/", api(alice), api(bob)
    for client, command in (
        (blue, {"kind": "pregame", "step": "first_turn", "side": 1}),
        (red, {"kind": "warlord", "unit": CAPTAIN, "trait": "Calm Voice"}),
        (blue, {"kind": "pregame", "step": "attacker"}),
        (red, {"kind": "pregame", "step": "deployment", "dice": "typed", "entries": [{"faces": [6]}]}),
        (blue, {"kind": "next_turn"}),
    ):
        state = client.post(f"{url}actions/", command).json()
    settled = state["pregame"]
    assert (state["active_side"], settled["first"], settled["deployment"]) == (0, 1, "diagonal")
    named, assumed = settled["warlords"]
    assert named == {"model": "a2.0", "trait": "Warlord Trait: Calm Voice"}
    assert assumed == {"model": "b2.0", "trait": None}
    assert settled["left"] == ["night_fighting", "seize"]
    story = red.get(f"{url}story/").json()
    assert (story[-2]["text"], story[-1]["active_side"]) == ("The deployment was rolled: Diagonal.", 1)
    card = client_of(bob).get(f"/battles/{battle}/sheet/?_sheet=card&unit={CAPTAIN}").text
    assert "★ Warlord" in card
    assert "Calm Voice" in card
    assert red.get(f"{url}audit/").json()["sound"]


def test_different_steps_may_cross_but_the_same_step_is_news(alice, bob):
    battle = starter_battle(alice, bob, mission=RAID, dice="typed")
    seen = battles.get(alice, battle).seq

    def send(user, **fields):
        return client_of(user).post(
            f"/battles/{battle}/act/", fields | {"_seq": seen}, headers={"X-Live": "1"}
        )

    assert send(alice, kind="pregame", step="first_turn", side=1).status_code == 200
    battles.act(alice, battle, {"kind": "note", "note": "Good luck"})
    battles.act(alice, battle, {"kind": "choices", "side": 0, "choices": {"go_to_ground": "ask"}})
    assert send(bob, kind="warlord", unit="b1").status_code == 200
    assert send(alice, kind="deploy", unit=BIKES, reserve="true").status_code == 200
    for news in ({"step": "first_turn", "side": 0}, {"step": "seize"}):
        assert send(bob, kind="pregame", **news).status_code == 409
    assert send(alice, kind="warlord", unit="b2").status_code == 409
    assert send(alice, kind="warlord", unit=CAPTAIN, roll="true").status_code == 200
    night = {"kind": "pregame", "step": "night_fighting", "on": "false"}
    assert "X-Wait" in send(bob, **night)
    battles.act(alice, battle, {"kind": "answer", "entries": [{"faces": [2]}]})
    assert send(bob, **night).status_code == 200
    battles.act(alice, battle, {"kind": "next_phase", "override": "Early"})
    assert send(bob, kind="pregame", step="attacker", side=0).status_code == 409


def test_a_request_is_news_only_for_the_step_that_it_is_about(alice, bob):
    battle = starter_battle(alice, bob, mission=RAID)
    again = {"kind": "pregame", "step": "deployment"}
    seen = battles.act(alice, battle, again).seq

    def send(**fields):
        return client_of(bob).post(f"/battles/{battle}/act/", fields | {"_seq": seen}).status_code

    asked = battles.act(alice, battle, again).seq
    assert send(**again) == 409
    assert send(kind="pregame", step="attacker", side=0) == 302
    battles.act(bob, battle, {"kind": "consent", "request": asked, "agree": False})
    assert send(kind="pregame", step="first_turn", side=0) == 302


def test_a_tap_is_judged_by_what_the_checklist_showed(live_server, new_page, alice, bob):
    battle = starter_battle(alice, bob, mission=RAID, dice="typed")
    red = phone_of(alice, new_page, live_server.url, battle)

    # The checklist is ahead of the table, which has had no news.
    red.route("**/live/*", lambda route: route.fulfill(status=204))
    battles.act(bob, battle, {"kind": "pregame", "step": "first_turn", "side": 1})
    red.click("#due-pregame")
    button(red, "Not seized").click()
    expect(red.locator("#step-seize h3")).to_contain_text("Not seized")
    red.unroute("**/live/*")

    # The table is ahead of the checklist, whose row is redrawn while the tap is on its way.
    redraws, taps = [], []
    red.route("**/*_sheet=pregame", lambda route: redraws.append(route))
    red.route("**/act/", lambda route: taps.append(route))
    day = battles.act(bob, battle, {"kind": "pregame", "step": "night_fighting", "on": False}).seq
    expect(red.locator("#clock")).to_have_attribute("data-seq", str(day))
    button(red, "Night").click()
    with red.expect_response("**/*_sheet=pregame") as redrawn:
        redraws[0].continue_()
    redrawn.value.finished()
    expect(red.locator("#step-night_fighting [aria-busy]")).to_be_attached()
    red.unroute("**/*_sheet=pregame")
    taps[0].continue_()
    red.unroute("**/act/")
    expect(red.locator("#sheet .refusal")).to_contain_text("The battle moved on")
    expect(red.locator("#step-night_fighting h3")).to_contain_text("Day")
    assert battles.get(alice, battle).seq == day

    # A tap made while the opponent is rolling waits for them, and the checklist comes back.
    battles.act(bob, battle, {"kind": "warlord", "unit": "b2", "roll": True})
    red.click("#step-attacker [value='0']")
    expect(red.locator("#outbox")).to_contain_text("Pending")
    battles.act(bob, battle, {"kind": "answer", "entries": [{"faces": [2]}]})
    expect(red.locator("#sheet[open] #step-attacker.done")).to_be_visible()


def test_two_phones_fill_in_one_checklist_with_real_dice(live_server, new_page, alice, bob):
    battle = starter_battle(alice, bob, mission=RAID, dice="typed")
    red, blue = (phone_of(user, new_page, live_server.url, battle) for user in (alice, bob))
    for phone in (red, blue):
        phone.click("#due-pregame")
    blue.select_option("#step-warlord-1-0 select", index=1)
    chosen = blue.input_value("#step-warlord-1-0 select")

    held = []
    red.route("**/act/", lambda route: held.append((route, route.fetch())), times=1)
    button(red.locator("#step-warlord-0-0"), "Roll its trait").click()
    # The answer is slow, so a poll brings the question first.
    expect(red.locator("#question")).to_be_attached()
    held[0][0].fulfill(response=held[0][1])
    red.click("#prompt .faces [value='3']")
    for phone in (red, blue):
        expect(phone.locator("#step-warlord-0-0")).to_contain_text("Charmed Life.")
    blue.click("#step-warlord-1-0 summary")
    blue.fill("#step-warlord-1-0 [name=trait]", "Fearless")
    blue.keyboard.press("Enter")
    expect(red.locator("#step-warlord-1-0")).to_contain_text("Fearless.")
    blue.click("#step-first_turn [value='1']")
    expect(button(red, "Not seized")).to_be_visible()
    button(red, "Not seized").click()
    expect(red.locator("#step-seize h3")).to_contain_text("Not seized")

    red.click("#step-warlord-0-0 .change > summary")
    button(red.locator("#step-warlord-0-0"), "Roll its trait").click()
    expect(blue.locator("#step-warlord-0-0")).to_contain_text("Waiting")
    button(blue.locator("#step-warlord-0-0"), "Refuse").click()
    expect(blue.locator("#step-warlord-0-0")).not_to_contain_text("Waiting")
    expect(red.locator("#step-warlord-0-0")).not_to_contain_text("Waiting")

    red.click("#fold-reserves summary")
    red.click(f"#fold-reserves [data-subject={BIKES}]")
    button(red, "Place the unit").click()
    expect(red.locator(f"#fold-reserves [data-subject={BIKES}]")).to_contain_text("In reserve")
    button(red, "To the table").click()
    expect(red.locator(f"#unit-{CAPTAIN}")).to_contain_text("Warlord")
    pregame = battles.get(alice, battle).battle.board.pregame
    assert (pregame.first, pregame.warlords) == (1, ("a2.0", chosen))


def test_a_checklist_that_arrives_late_catches_up_with_the_table(live_server, new_page, alice, bob):
    battle = starter_battle(alice, bob, mission=RAID, dice="typed")
    red, late = phone_of(alice, new_page, live_server.url, battle), []
    red.route("**/*_sheet=pregame", lambda route: late.append((route, route.fetch())), times=1)
    red.click("#due-pregame")
    wait_for(lambda: red.wait_for_timeout(10) or late, "the checklist to be drawn")
    day = battles.act(bob, battle, {"kind": "pregame", "step": "night_fighting", "on": False}).seq
    expect(red.locator("#clock")).to_have_attribute("data-seq", str(day))
    route, drawn = late[0]
    route.fulfill(response=drawn)
    expect(red.locator("#step-night_fighting h3")).to_contain_text("Day")
