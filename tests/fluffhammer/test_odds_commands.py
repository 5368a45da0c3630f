import json
import subprocess
import sys

import pytest
import tomli_w

from fluffhammer.cli import main
from tests.rules.odds.sampling import VECTORS
from tests.rules.odds.units import LASCANNON, document, marine, tank

SHOOTING = document(marine(5), marine(10))
FIREFIGHT = document(marine(5), marine(5), kind="firefight", rounds=2)


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, content, *options):
        path = tmp_path / "scenario"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        status = main([command, str(path), *options])
        out, err = capsys.readouterr()
        return status, out, err.replace(str(path), "FILE")

    return run


def test_a_list_of_scenarios_gives_a_list_of_results(run):
    status, out, _ = run("odds", [vector["scenario"] for vector in VECTORS[:3]], "--json")
    assert status == 0
    for result, vector in zip(json.loads(out), VECTORS[:3], strict=True):
        assert result["casualties"] == pytest.approx(vector["expected"]["casualties"], abs=1e-9)


def test_a_scenario_may_be_toml(run):
    assert run("odds", tomli_w.dumps(SHOOTING), "--json") == run("odds", SHOOTING, "--json")
    assert json.loads(run("odds", SHOOTING, "--json")[1])["mean_casualties"] == pytest.approx(5 / 3)


def test_a_unit_may_be_spelt_as_loosely_as_in_an_army_file(run):
    typed = SHOOTING | {"target": SHOOTING["target"] | {"type": "Infantry", "rules": None}}
    assert run("odds", typed, "--json") == run("odds", SHOOTING, "--json")


def test_odds_read_as_tables(run):
    lines = [line.split() for line in run("odds", SHOOTING)[1].splitlines()]
    assert ["Boltgun", "10.00", "6.67", "3.33", "1.67", "3+", "4+", "4+"] in lines
    assert ["1", "32.30%", "83.85%"] in lines
    assert "8 Major Detonation" in run("odds", document(marine(1, LASCANNON), tank()))[1]


@pytest.mark.parametrize("command", ["odds", "simulate"])
def test_a_weapon_with_a_gap_is_never_passed_over_in_silence(run, command):
    out = run(command, document(marine(1, LASCANNON | {"s": None}), tank()))[1]
    assert "These weapons are left out because their profiles are incomplete: Lascannon." in out


def test_a_name_cannot_steer_the_terminal(run):
    assert "\\x1b[2J" in run("odds", document(marine(name="\x1b[2J"), marine()))[1]


def test_a_simulation_repeats_with_its_seed(run):
    status, out, err = run("simulate", FIREFIGHT, "--trials", "10,000", "--json")
    result = json.loads(out)
    assert (status, err, result["trials"]) == (0, "", 10_000)
    assert result["attacker_wins"] + result["target_wins"] + result["undecided"] == pytest.approx(1)
    assert run("simulate", FIREFIGHT, "--trials", "10000", "--seed", str(result["seed"]), "--json")[1] == out


@pytest.mark.parametrize(("content", "heading"), [(FIREFIGHT, "After turn"), (SHOOTING, "At least")])
def test_a_simulation_reads_as_tables(run, content, heading):
    out = run("simulate", content, "--trials", "1000", "--seed", "4")[1]
    assert all(words in out for words in ("1,000 trials, seed 4", "95% interval", heading))


def test_a_terminal_gets_a_progress_bar(run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert " trials/s" in run("simulate", SHOOTING)[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("odds", '{"attacker": '), "FILE: line 1, column 14: not valid JSON"),
        (("odds", [SHOOTING, document(marine(), marine(av=11))]), "FILE: [1].target.models[0].av: "),
        (("odds", FIREFIGHT), "FILE: attack.kind: a firefight has no exact odds"),
        (("simulate", SHOOTING, "--trials", "0"), '--trials: "0" is not a whole number from 1 to'),
        (("simulate", SHOOTING, "--seed", "lucky"), '--seed: "lucky" is not a whole number'),
    ],
)
def test_bad_input_gets_one_line_and_no_result(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(message)


@pytest.mark.parametrize("command", ["odds", "simulate"])
def test_the_commands_read_standard_input_and_never_load_django(command):
    script = (
        f"import sys, fluffhammer.cli as c; c.main(['{command}', '-']); sys.exit('django' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(SHOOTING), capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "Mean: 1.6" in done.stdout
