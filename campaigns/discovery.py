"""Packages that find their own parts, so that adding a page, a model or a command is adding one file."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import Any


def modules_of(package: str) -> list[ModuleType]:
    names = sorted(found.name for found in pkgutil.iter_modules(import_module(package).__path__))
    return [import_module(f"{package}.{name}") for name in names if not name.startswith("_")]


def routes_of(package: str) -> list[Any]:
    """The `urlpatterns` of every module in the package, and in the packages inside it.

    Those with fewer parameters come first, so that `campaigns/import/` is never taken for a campaign's id.
    """
    routes: list[Any] = []
    for module in modules_of(package):
        routes += (
            routes_of(module.__name__) if hasattr(module, "__path__") else getattr(module, "urlpatterns", ())
        )
    return sorted(routes, key=lambda route: len(route.pattern.converters))
