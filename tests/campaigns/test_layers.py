"""What the import contracts cannot say, since they see Django as one module."""

import ast
from pathlib import Path

import pytest

import campaigns

HTTP = ("django.http", "django.shortcuts", "django.urls")


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", ["services", "jobs"])
def test_services_and_jobs_import_none_of_djangos_http(package):
    files = sorted((Path(campaigns.__file__).parent / package).rglob("*.py"))
    assert files
    assert [(path, name) for path in files for name in imported_by(path) if name.startswith(HTTP)] == []
