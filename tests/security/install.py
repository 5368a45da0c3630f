"""One of everything, all of it private, with markup and a formula in every name and note."""

from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from campaigns.models import User
from campaigns.models.webhook import Webhook
from campaigns.rosters import exports
from campaigns.rosters.starters import STARTERS
from campaigns.services.accounts import resets, tokens
from campaigns.services.armies import armies, armoury
from campaigns.services.battles import battles, report_files, sharing
from campaigns.services.campaigns import (
    access,
    acts,
    calendars,
    chapters,
    founding,
    game_dates,
    games,
    looks,
    members,
    rulings,
)
from campaigns.services.campaigns.chronicle import posts
from campaigns.services.lab import jobs, rulesets, simulations, studies, study_kinds
from campaigns.services.missions import missions
from rules.missions.built_in import BUILT_IN_MISSIONS
from rules.reading import read_army, read_ruleset
from rules.scenario import read_scenario
from tests.support.game import gun, model, unit
from tests.support.jobs import finish_all
from tests.support.pictures import kept

TELL = "xyzzy"
WEBHOOK_SECRET = "plugh-s3cret"


def marked(word):
    return f"=1\"' {TELL}=1 ><{TELL}>{word}"


_GUN = gun(marked("gun"), "Rapid Fire", rules=[marked("weapon rule")])
UNIT = unit(model(marked("model"), 10, _GUN), rules=[marked("rule")], name=marked("unit"))
ARMY = {"name": marked("army"), "units": [UNIT], "rule_texts": {marked("rule"): marked("rule's text")}}
TAUGHT = {"name": marked("taught"), "reminder": marked("reminder")}
VOLLEY = {"attacker": UNIT, "target": UNIT, "attack": {"kind": "shoot", "range": 12}}
SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "note": marked("note")}
RULES = {
    "terrain": {marked("terrain"): {"visual": 1}},
    "pen_overrides": {marked("gun"): 3},
    "special_rules": [TAUGHT],
}
MISSION = {
    "name": marked("mission"),
    "briefing": marked("briefing"),
    "objectives": [{"name": marked("objective")}],
    "grants": [{"rule": marked("mission rule")}],
    "special_rules": [TAUGHT | {"name": marked("mission rule")}],
}
CATALOGUE = f"""<catalogue name={quoteattr(marked("catalogue"))}><sharedProfiles>
<profile id="1" name={quoteattr(marked("entry"))} typeName="Weapon"><characteristics>
<characteristic name="Range">24"</characteristic><characteristic name="Strength">4</characteristic>
<characteristic name="AP">5</characteristic><characteristic name="Type">Assault 1</characteristic>
</characteristics></profile></sharedProfiles></catalogue>"""


class Install(NamedTuple):
    people: dict
    ids: dict
    """By blank: what belongs to someone."""
    words: dict
    """By blank: what belongs to nobody."""
    links: dict
    """By route and blank: tokens, which open a door to whoever holds them."""


def _campaign(organizer, players, army_ids):
    """Game 1 is fought, disputed and ruled on. Game 2 is being fought, so its round's seed is live."""
    seen = founding.create(organizer, {"name": marked("campaign"), "description": marked("description")})

    def do(kind, by=organizer, **fields):
        return acts.act(by, seen.id, {"kind": kind, **fields})[0]

    seats = [members.join(player, seen.row.live_invite).me.pk for player in players]
    for player, seat, army_id in zip(players, seats, army_ids, strict=True):
        do("approve", seat=seat, army=members.enrol(player, seen.id, army_id).campaign.seq)
    do("add_territory", name=marked("territory"), holder=seats[0])
    do("propose_rule", players[0], rule=TAUGHT)
    do("award", seat=seats[0], points=1, reason=marked("award"))
    do("open_round", pairings=[seats])
    fought = games.begin(players[0], seen.id, 1).id
    attack = battles.act(players[0], fought, SHOT).event.seq
    battles.act(players[0], fought, {"kind": "finish", "points": [3, 1]})
    dispute = do("dispute", players[1], game=1, attack=attack, reason=marked("dispute")).campaign.seq
    verdict = {"game": 1, "dispute": dispute, "verdict": "uphold", "reason": marked("ruling")}
    rulings.rule(organizer, seen.id, {"kind": "rule", **verdict})
    do("open_round", pairings=[seats])
    words = {
        "title": marked("chapter"),
        "briefing": marked("briefing"),
        "mission": next(iter(BUILT_IN_MISSIONS)),
    }
    chapters.plan(organizer, seen.id, {3: chapters.ChapterChanges(**words)})
    game_dates.propose(organizer, seen.id, 2, "2097-01-01 19:00")
    live = games.begin(players[0], seen.id, 2, mission=missions.create(organizer, MISSION).slug).id
    battles.act(players[0], live, SHOT)
    empty = members.offer_seat(organizer, seen.id, members.fill_seat(organizer, seen.id, marked("seat")).pk)
    # Stopped, and on a host that is not allowed, so nothing could be posted to it.
    url = f"http://none.invalid/{WEBHOOK_SECRET}"
    Webhook.objects.create(
        campaign=seen.row, url=url, host="none.invalid", service="other", seq=1, stopped=True
    )
    ids = {"campaign_id": [seen.id], "seat": [seats[0]], "battle_id": [fought, live]}
    ids["picture_id"] = [kept(players[0], seen.id).pk]
    looks.set_nickname(access.get(players[0], seen.id), seats[0], UNIT["name"], marked("nickname"))
    written = {"title": marked("title"), "text": marked("post"), "game": 1}
    ids["post_id"] = [posts.write(access.get(players[0], seen.id), written).pk]
    numbers = {"unit": [0], "game": [1, 2], "number": [1, 2], "seq": [attack], "dispute": [dispute]}
    links = {"campaign-join/token": [seen.row.live_invite], "campaign-claim/token": [empty.live_claim]}
    links["calendar-feed/token"] = [calendars.renew(players[0], seen.id)]
    numbers["round"] = [3]
    return ids, numbers | {"campaign-dispute/seq": [dispute]}, links


def populate():
    """The player owns whatever has one owner. The organizer is also the site's admin."""
    player, opponent = (User.objects.create_user(marked(name)) for name in ("ann", "ben"))
    organizer = User.objects.create_user(marked("olga"), is_admin=True)
    army, other = (armies.create(user, read_army(ARMY)) for user in (player, opponent))
    ids, words, links = _campaign(organizer, (player, opponent), (army.pk, other.pk))

    house = read_ruleset(RULES)
    version = rulesets.create(player, marked("ruleset"), house, marked("version"))
    mission = missions.create(player, MISSION)
    friendly = battles.start(
        player, [army.pk, other.pk], "server", house, marked("ruleset"), mission=mission
    ).id
    battles.accept(opponent, friendly)
    battles.act(player, friendly, {"kind": "cover", "unit": "a1", "terrain": marked("terrain")})
    battles.act(player, friendly, SHOT)
    battles.act(player, friendly, {"kind": "teach", "rule": TAUGHT | {"name": marked("weapon rule")}})
    challenge = battles.start(player, [army.pk], "server", house, marked("ruleset"), mission=mission)
    catalogue = armoury.load(player, "club.cat", CATALOGUE.encode())

    simulation = simulations.start(player, read_scenario(VOLLEY), 100, 1)
    matrix = {"kind": "matrix", "attackers": army.pk, "targets": army.pk}
    questions = [
        matrix,
        {"kind": "compare", "before": {}, "after": version.saved_id, "study": matrix},
        {"kind": "sweep", "scenario": VOLLEY, "vary": [{"what": "av", "values": [5, 6]}]},
        {"kind": "armies", "army_a": army.pk, "army_b": army.pk, "trials": 10},
    ]
    asked = [simulation, *(studies.start(player, question) for question in questions)]
    finish_all()
    shared = [jobs.share(player, job.kind, job.pk).share_token for job in asked[:2]]

    ids |= {
        "battle_id": [*ids["battle_id"], friendly],
        "account_id": [player.pk],
        "token_id": [tokens.issue(player, marked("token"))[0].pk],
        "army_id": [army.pk],
        "unit_id": [army.units.get().pk],
        "catalogue_id": [catalogue.pk],
        "entry_id": [catalogue.entries.get().pk],
        "ruleset_id": [version.saved_id],
        "mission_slug": [mission.slug],
        "job_id": [job.pk for job in asked],
    }
    words |= {"slug": list(STARTERS)[:1], "warning_id": ["1"], "format": ["csv", "json"]}
    words |= {
        "study-new/kind": list(study_kinds.KINDS),
        "battle-report-file/format": list(report_files.MEDIA_TYPES),
    }
    for blank in ("army-export/kind", "army-export/format", "army-template/kind", "army-template/format"):
        words[blank] = list(exports.FORMATS)
    links |= {
        "password-reset/token": [resets.link_for(User.objects.create_user(marked("lost"))).token],
        "battle-join/token": [challenge.join_token],
        "battle-join-rules/token": [challenge.join_token],
        "battle-join-mission/token": [challenge.join_token],
        "battle-watch/token": [sharing.renew_link(player, friendly)],
        "lab-shared/token": shared,
        "lab-shared-file/token": shared,
        "shared-export/share_token": shared,
    }
    return Install({"player": player, "opponent": opponent, "organizer": organizer}, ids, words, links)
