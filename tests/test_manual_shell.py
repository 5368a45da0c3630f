"""The manual's `sh` blocks run as written, each in a folder of its own, against a real server.

A block that cannot run here says why in its first line: `# Needs Docker.` or `# Runs until stopped.`.
One that only calls `scripts/` needs no such line, since those install first. Their flags are still checked.

A block may use `$TOKEN`, any one-line function that the manual defines, and the files that the test lays out.
"""

import gzip
import io
import json
import re
import shlex
import shutil
import socket
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from campaigns.services.campaigns import logs
from fluffhammer import cli
from tests.support.campaigns import club
from tests.support.manual import examples
from tests.support.processes import COMMAND, environment

BLOCKS = examples("sh")
PROGRAMS = ("curl", "jq", "cat", "grep", "gzip", "head", "tail")
ROSTER = """<roster name="Patrol" xmlns="http://www.battlescribe.net/schema/rosterSchema"><forces><force>
<selections><selection name="Scout" type="model" number="5"><profiles><profile name="Scout" typeName="Unit">
<characteristics>{}</characteristics></profile></profiles></selection></selections></force></forces></roster>"""

# Whatever address an example names, it reaches only our server and its database. A refusal fails it, and so
# does a field that is not there.
PREAMBLE = f"""
set -euo pipefail
fluffhammer() {{
    if [[ $1 =~ ^(serve|worker)$ || -n ${{DATABASE_URL-}}${{REDIS_URL-}} ]]; then
        echo "This cannot run here. Say why in the block's first line." >&2
        return 1
    fi
    {shlex.join(COMMAND)} "$@"
}}
curl() {{ command curl --disable --noproxy '*' --connect-to "::127.0.0.1:$OUR_PORT" --fail-with-body "$@"; }}
jq() {{ command jq --exit-status "$@"; }}
""" + "".join(line for block in BLOCKS for line in re.findall(r"(?m)^\w+\(\) \{.*\}\n", block.text))


def is_marked(block):
    only_scripts = all(line.startswith("scripts/") for line in block.text.splitlines())
    return only_scripts or block.text.startswith(("# Needs ", "# Runs until stopped"))


class Reader:
    """Someone with a server, a token and a battle that is over."""

    def __init__(self, server, folder):
        self.server, self.folder, self.token = server, folder, server.token("reader")
        army = self.call(f"starters/{self.call('starters/')[0]['slug']}/", {})["id"]
        self.battle = self.call("battles/", {"armies": [army, army]})["id"]
        self.receipt = self.call(f"battles/{self.battle}/actions/", {"kind": "finish"})["receipt"]
        (folder / "bin").mkdir()
        for name in PROGRAMS:
            (folder / "bin" / name).symlink_to(shutil.which(name))

    def call(self, route, body=None):
        status, answer = self.server.request(f"/api/v1/{route}", body, token=self.token)
        assert status < 300, answer
        return answer

    def run(self, script, files=()):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        for name, content in dict(files).items():
            (folder / name).write_bytes(content)
        ours = {"HOME": str(folder), "PATH": str(self.folder / "bin"), "OUR_PORT": str(self.server.port)}
        return subprocess.run(
            [shutil.which("bash"), "-c", PREAMBLE + script],
            cwd=folder,
            env=environment(self.server.data_dir, TOKEN=self.token, RECEIPT=self.receipt, **ours),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )


def scenario():
    given = (json.loads(one.text) for one in examples("json"))
    return json.dumps(next(one for one in given if "attack" in one and "kind" not in one)).encode()


def roster():
    stats = {"WS": 4, "BS": 4, "S": 4, "T": 4, "W": 1, "I": 4, "A": 1, "Ld": 8, "Save": "4+"}
    line = "".join(f'<characteristic name="{name}">{value}</characteristic>' for name, value in stats.items())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("my-list.ros", ROSTER.format(line))
    return packed.getvalue()


def campaign_from_elsewhere(alice, bob):
    campaign = club(alice, alice, bob)
    campaign.fight()
    return gzip.compress(b"".join(logs.export(alice, campaign.id)))


@pytest.mark.posix
@pytest.mark.shell
@pytest.mark.sqlite
def test_every_shell_example_runs_or_says_why_it_cannot(server, tmp_path, alice, bob):
    """One test, so that the server starts once."""
    reader = Reader(server.start(), tmp_path)
    with socket.socket() as deaf:  # The examples name port 8000, where the developer may have a real server.
        deaf.bind(("127.0.0.1", 0))
        diverted = reader.run(f"curl -sS http://127.0.0.1:{deaf.getsockname()[1]}/healthz")
        assert diverted.returncode == 0, diverted.stderr
    wrong = ["api nowhere/ | cat", "x=$(api account/ | jq .nothing)", "docker ps"]
    assert [reader.run(f"{line}\ntrue").returncode for line in wrong] == [22, 1, 127]

    files = {
        "battle.jsonl": reader.call(f"battles/{reader.battle}/log/"),
        "bolters.json": scenario(),
        "campaign.jsonl.gz": campaign_from_elsewhere(alice, bob),
        "club.toml": next(one.text for one in examples("toml") if "[[special_rules]]" in one.text).encode(),
        "my-list.rosz": roster(),
        "rival.rosz": roster(),
    }
    runs = {block: reader.run(block.text, files) for block in BLOCKS if not is_marked(block)}
    faults = [
        f"{one.page}:\n{one.text}{ran.stdout}{ran.stderr}" for one, ran in runs.items() if ran.returncode
    ]
    assert runs
    assert not faults, "\n".join(faults)


def test_an_example_that_cannot_run_here_has_real_commands_and_flags():
    call = re.compile(r"(?:^|\s)(?:fluffhammer |scripts/(?=serve))([^#&|>\n]*)")
    calls = [shlex.split(words) for block in BLOCKS if is_marked(block) for words in call.findall(block.text)]
    assert calls
    assert [cli._parser().parse_args(words).command for words in calls] == [words[0] for words in calls]
