"""`python -m tests.support.installed PATH/TO/fluffhammer` checks an install from outside the checkout."""

import re
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

from .processes import Server


def check(server):
    status, page = server.request("/")
    assert status == 200, server.output
    files = re.findall(r'(?:href|src)="(/static/[^"#]+)', page.decode())
    assert any(".css" in file for file in files)
    for path in [*files, "/api/v1/schema/"]:
        assert server.request(path)[0] == 200, path
    assert "password:" in server.output
    assert server.stop() == 0
    assert "Traceback" not in server.output, server.output
    print(f"The installed server runs the demo, and serves its {len(files)} linked files.")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        closing(Server(Path(folder), command=[sys.argv[1]])) as installed,
    ):
        check(installed.start("--demo", PYTHONPATH=""))
