"""`python -m tests.support.installed PATH/TO/fluffhammer` checks an install from outside the checkout."""

import re
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

from .processes import Server, wait_for

STARTERS = ("ashen-wardens", "marrow-reach-compact")
TRIALS = 2000


def play(server, token):
    """Logs an attack in a new battle, and has a worker simulate one."""

    def call(path, body=None):
        status, answer = server.request(f"/api/v1/{path}/", body, token=token)
        assert status < 300, (path, answer)
        return answer

    armies = [call(f"starters/{slug}", {}) for slug in STARTERS]
    battle = f"battles/{call('battles', {'armies': [army['id'] for army in armies]})['id']}"
    shot = call(f"{battle}/actions", {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12})
    assert "casualties" in shot["event"]
    assert call(battle)["receipt"] == shot["receipt"]

    attacker, target = (army["units"][0] for army in armies)
    scenario = {"attacker": attacker, "target": target, "attack": {"kind": "shoot", "range": 12}}
    job = f"simulations/{call('simulations', {'scenario': scenario, 'trials': TRIALS, 'seed': 5})['id']}"
    wait_for(lambda: call(job)["finished_at"], "the simulation to end")
    assert call(job)["result"]["trials"] == TRIALS


def check(server):
    (status, home), (rules_status, rules) = server.request("/"), server.request("/rules/")
    assert (status, rules_status) == (200, 200), server.output
    assert b"Overwatch" in rules
    files = set(re.findall(r'(?:href|src)="(/static/[^"#]+)', (home + rules).decode()))
    assert any(".css" in file for file in files)
    for path in [*files, "/api/v1/schema/"]:
        assert server.request(path)[0] == 200, path
    login = re.search(r"name: (?P<username>\S+)\s+password: (?P<password>\S+)", server.output).groupdict()
    play(server, server.request("/api/v1/login/", login)[1]["token"])
    assert server.stop() == 0
    assert "Traceback" not in server.output, server.output
    print(f"The installed server plays, simulates, and serves the rules and {len(files)} linked files.")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        closing(Server(Path(folder), command=[sys.argv[1]])) as installed,
    ):
        check(installed.start("--demo", PYTHONPATH=""))
