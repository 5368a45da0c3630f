"""One of everything, all of it private, with markup and a formula in every name and note."""

from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from campaigns.models import User
from campaigns.rosters import exports
from campaigns.rosters.starters import STARTERS
from campaigns.services import (
    armies,
    armoury,
    battles,
    jobs,
    report_files,
    resets,
    rulesets,
    sharing,
    simulations,
    studies,
    study_kinds,
    tokens,
)
from campaigns.services.leagues import acts, founding, games, members, rulings
from rules.reading import read_army, read_ruleset
from rules.scenario import read_scenario
from tests.support.game import gun, model, unit
from tests.support.jobs import finish_all

TELL = "xyzzy"


def marked(word):
    return f"=1\"' {TELL}=1 ><{TELL}>{word}"


_GUN = gun(marked("gun"), "Rapid Fire", rules=[marked("weapon rule")])
UNIT = unit(model(marked("model"), 10, _GUN), rules=[marked("rule")], name=marked("unit"))
ARMY = {"name": marked("army"), "units": [UNIT]}
VOLLEY = {"attacker": UNIT, "target": UNIT, "attack": {"kind": "shoot", "range": 12}}
SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "note": marked("note")}
RULES = {"terrain": {marked("terrain"): {"visual": 1}}, "pen_overrides": {marked("gun"): 3}}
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


def _league(organizer, players, army_ids):
    """Game 1 is fought, disputed and ruled on. Game 2 is being fought, so its round's seed is live."""
    seen = founding.create(organizer, {"name": marked("campaign"), "description": marked("description")})

    def do(kind, by=organizer, **fields):
        return acts.act(by, seen.id, {"kind": kind, **fields})[0]

    seats = [members.join(player, seen.row.live_invite).me.pk for player in players]
    for player, seat, army_id in zip(players, seats, army_ids, strict=True):
        do("approve", seat=seat, army=members.enrol(player, seen.id, army_id).league.seq)
    do("add_territory", name=marked("territory"), holder=seats[0])
    do("award", seat=seats[0], points=1, reason=marked("award"))
    do("open_round", pairings=[seats])
    fought = games.begin(players[0], seen.id, 1).id
    attack = battles.act(players[0], fought, SHOT).event.seq
    battles.act(players[0], fought, {"kind": "finish", "points": [3, 1]})
    dispute = do("dispute", players[1], game=1, attack=attack, reason=marked("dispute")).league.seq
    verdict = {"game": 1, "dispute": dispute, "verdict": "uphold", "reason": marked("ruling")}
    rulings.rule(organizer, seen.id, {"kind": "rule", **verdict})
    do("open_round", pairings=[seats])
    live = games.begin(players[0], seen.id, 2).id
    battles.act(players[0], live, SHOT)
    empty = members.offer_seat(organizer, seen.id, members.fill_seat(organizer, seen.id, marked("seat")).pk)
    ids = {"campaign_id": [seen.id], "seat": [seats[0]], "battle_id": [fought, live]}
    numbers = {"game": [1, 2], "number": [1, 2], "seq": [attack], "dispute": [dispute]}
    links = {"campaign-join/token": [seen.row.live_invite], "campaign-claim/token": [empty.live_claim]}
    return ids, numbers | {"campaign-dispute/seq": [dispute]}, links


def populate():
    """The player owns whatever has one owner. The organizer is also the site's admin."""
    player, opponent = (User.objects.create_user(marked(name)) for name in ("ann", "ben"))
    organizer = User.objects.create_user(marked("olga"), is_admin=True)
    army, other = (armies.create(user, read_army(ARMY)) for user in (player, opponent))
    ids, words, links = _league(organizer, (player, opponent), (army.pk, other.pk))

    house = read_ruleset(RULES)
    version = rulesets.create(player, marked("ruleset"), house, marked("version"))
    friendly = battles.start(player, [army.pk, other.pk], "server", house, marked("ruleset")).id
    battles.accept(opponent, friendly)
    battles.act(player, friendly, {"kind": "cover", "unit": "a1", "terrain": marked("terrain")})
    battles.act(player, friendly, SHOT)
    challenge = battles.start(player, [army.pk], "server", house, marked("ruleset"))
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
        "battle-watch/token": [sharing.renew_link(player, friendly)],
        "lab-shared/token": shared,
        "lab-shared-file/token": shared,
        "shared-export/share_token": shared,
    }
    return Install({"player": player, "opponent": opponent, "organizer": organizer}, ids, words, links)
