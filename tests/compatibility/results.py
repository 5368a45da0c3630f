"""The shapes of what no schema describes: each command's `--json` output, and each kind of job's result.

They are read from real answers, so the questions here are chosen to leave no list empty and no field null.
"""

import io
import json
import re
from contextlib import redirect_stdout

from django.test import Client

from fluffhammer import cli
from tests.compatibility.corpus import FROZEN, unpacked
from tests.compatibility.season import PASSWORD
from tests.support.game import BOLTGUN, LASCANNON, PLASMA_GUN, blade, guardsmen, gun, marines, vehicle, walker
from tests.support.processes import ROOT

FIRST_RELEASE = FROZEN / "1.0.0"
ROSTERS = ROOT / "tests/fixtures/rosters"
TRIALS = {"trials": 100, "seed": 1}
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}

_PISTOL = gun("Pistol", "Pistol", range=6)
_SQUAD = marines(3, PLASMA_GUN, _PISTOL, blade(s=7), rules=["Preferred Enemy", "Our Own Rule"]) | {
    "points": 60
}
_LEVY = guardsmen(5, rules=["Stealth"], save="5+") | {"points": 30}
_TANK = vehicle(LASCANNON, rules=["Tank"]) | {"points": 50}
_WALKER = walker(BOLTGUN) | {"points": 90}
_ARMIES = [{"name": "Red", "units": [_SQUAD, _TANK]}, {"name": "Blue", "units": [_LEVY, _WALKER]}]
_SHOOT = {"kind": "shoot", "range": 12}
ATTACKS = [
    {"attacker": attacker, "target": target, "attack": attack}
    for attacker, target, attack in (
        (_SQUAD, _LEVY, _SHOOT),
        (_SQUAD, _TANK, _SHOOT),
        (_LEVY, _TANK, _SHOOT | {"range": 30}),
        (_SQUAD, _LEVY, {"kind": "strike"}),
        (_TANK, _WALKER, {"kind": "ram", "distance": 9}),
    )
]
FIGHTS = [
    {"attacker": _SQUAD, "target": _LEVY, "attack": {"kind": "melee", "rounds": 2}},
    {"attacker": _SQUAD, "target": _TANK, "attack": {"kind": "firefight", "range": 12, "rounds": 2}},
]


def shape_of(values):
    """Returns the shape that all these values have. Null says nothing, and numbered fields are a map."""
    dicts, lists = ([one for one in values if isinstance(one, kind)] for kind in (dict, list))
    shapes = sorted({_TYPES[type(one)] for one in values if type(one) in _TYPES})
    if "number" in shapes and "integer" in shapes:
        shapes.remove("integer")
    if lists:
        shapes.append({"[]": shape_of([item for one in lists for item in one])})
    if dicts:
        fields = {}
        for name, value in (pair for one in dicts for pair in one.items()):
            fields.setdefault(name if re.fullmatch(r"[a-z]\w*", name) else "*", []).append(value)
        shapes.append({name: shape_of(found) for name, found in fields.items()})
    return shapes if len(shapes) > 1 else next(iter(shapes), "any")


def json_commands():
    """Returns the names of the commands that have `--json`."""
    commands = cli._parser()._subparsers._group_actions[0].choices
    return [name for name, parser in commands.items() if "--json" in parser._option_string_actions]


def _printed(command, arguments):
    with redirect_stdout(io.StringIO()) as output:
        assert cli.main([command, *map(str, arguments), "--json"]) in (0, 1)
    return json.loads(output.getvalue())


def _command_lines(folder):
    """Returns, by command and then by the kind of input, the arguments to run it with."""

    def file(content, suffix="json"):
        path = folder / f"input-{len(list(folder.iterdir()))}.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    log = unpacked(FIRST_RELEASE / "campaign.jsonl.gz")
    roster = (ROSTERS / "border-patrol.ros").read_bytes()
    model = re.search(rb'<profile name="Guardsman".*?</profile>', roster, re.DOTALL)[0]
    unread = model.replace(b"Guardsman", b"Stranger").replace(b">3<", b">?<").replace(b"Infantry", b"Odd")
    catalogue = (ROSTERS / "stores.cat").read_bytes().replace(b"</profile>", b"</profile>" + model + unread)
    armies, trials = list(map(file, _ARMIES)), ["--trials", 100, "--seed", 1]
    return {
        "odds": {"one": [[file(one)] for one in ATTACKS], "a list": [[file(ATTACKS[:3])]]},
        "simulate": {
            "an attack": [[file(one), *trials] for one in ATTACKS],
            "a fight": [[file(one), *trials] for one in FIGHTS],
        },
        "convert": {
            "an army": [[FIRST_RELEASE / "army.toml"], [ROSTERS / "border-patrol.ros"]],
            "a catalogue": [[file(catalogue, "cat")]],
        },
        "verify": {"a log": [[file(log)], [file(log.replace(b'"range":12', b'"range":13', 1))]]},
        "rules": {"an army": [armies[:1]]},
        "costs": {"armies": [armies]},
    }


def studies(campaign):
    """Returns, by kind, the fields of some studies."""
    sweep = {"scenario": ATTACKS[0], "vary": [{"what": "av", "values": [2, 3]}, {"what": "evasion"}]}
    return {
        "attack": ATTACKS,
        "matrix": [{"attackers": _ARMIES[0], "targets": _ARMIES[1], "attack": _SHOOT}],
        "sweep": [sweep],
        "fight": [one | TRIALS for one in FIGHTS],
        "armies": [{"army_a": _ARMIES[0], "army_b": _ARMIES[1], **TRIALS}],
        "reprice": [{"campaign": campaign, "ruleset": {"evasion": "off"}}],
        "changes": [{"army": _ARMIES[0], "field": _ARMIES[1:]}],
        "costs": [{"armies": _ARMIES}],
    }


def _job_results(client):
    # Neither can be imported until Django is set up.
    from campaigns.services.lab.study_kinds import KINDS
    from tests.support.jobs import finish_all

    def sent(route, body, content_type="application/json"):
        answer = client.post(f"/api/v1/{route}", body, content_type)
        assert answer.status_code < 300, answer.json()
        return answer.json()

    def result(route, body):
        job = sent(route, body)
        finish_all()
        job = client.get(f"/api/v1/{route}{job['id']}/" if "id" in job else f"/api/v1/{route}").json()
        assert job["status"] == "done", job
        return job["result"]

    export = (FIRST_RELEASE / "campaign.jsonl.gz").read_bytes()
    campaign = sent("campaigns/import/", export, "application/gzip")["id"]
    yield "audit", [result(f"campaigns/{campaign}/audit/", {})]
    for name, scenarios in (("an attack", ATTACKS), ("a fight", FIGHTS)):
        yield (
            f"simulation of {name}",
            [result("simulations/", {"scenario": one} | TRIALS) for one in scenarios],
        )
    asked = studies(campaign)
    for kind in KINDS:
        bodies = [one | {"kind": kind} for one in asked[kind]]
        yield f"study {kind}", [result("studies/", one) for one in bodies]
        study = {field: value for field, value in bodies[0].items() if field != "ruleset"}
        compared = {"kind": "compare", "study": study, "before": {}, "after": {"evasion": "off"}}
        yield f"study compare {kind}", [result("studies/", compared)]


def printed_shapes(folder, commands):
    lines = _command_lines(folder)
    return {
        f"fluffhammer {command}, of {given}": shape_of([_printed(command, one) for one in runs])
        for command in commands
        for given, runs in lines[command].items()
    }


def results(folder):
    """Returns the record's sections for them. A new command or study fails here until it has an input."""
    account = {"username": "reader", "password": PASSWORD}
    token = (
        Client(SERVER_NAME="localhost").post("/api/v1/signup/", account, "application/json").json()["token"]
    )
    client = Client(SERVER_NAME="localhost", HTTP_AUTHORIZATION=f"Token {token}")
    return {
        "json": printed_shapes(folder, json_commands()),
        "jobs": {name: shape_of(found) for name, found in _job_results(client)},
    }
