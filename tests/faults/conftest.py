import sys

import pytest


@pytest.fixture(autouse=True)
def _keep_bytecode(monkeypatch, tmp_path_factory):
    """These tests start dozens of servers. Where bytecode is turned off, each would compile Django afresh."""
    if sys.dont_write_bytecode:
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
