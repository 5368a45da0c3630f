"""Packages that find their own parts, so that adding a page, a model or a command is adding one file."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import Any


def modules_of(package: str) -> list[ModuleType]:
    names = sorted(found.name for found in pkgutil.iter_modules(import_module(package).__path__))
    return [import_module(f"{package}.{name}") for name in names if not name.startswith("_")]


def routes_of(package: str) -> list[Any]:
    return [route for module in modules_of(package) for route in getattr(module, "urlpatterns", ())]
