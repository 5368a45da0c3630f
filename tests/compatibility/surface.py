"""The public surface as plain data. `python -m tests.compatibility.surface` prints it as a record.

Whatever can be called `takes` and `gives` a shape. A shape is a type's name, a literal (`=csv`), a reference
into `shapes` (`#Army`), a list of alternatives, or a dict of fields. `!` ends the name of a required field,
`[]` stands for a list's items, and `*` for a map's values.
"""

import argparse
import inspect
import json
import os
import pkgutil
import re
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from fluffhammer import boot, cli
from tests.compatibility.results import results
from tests.support.manual import PAGES
from tests.support.processes import ROOT


def surface():
    # Neither can be imported until `main` has set Django up.
    from drf_spectacular.generators import SchemaGenerator

    from campaigns.api.errors import CODES

    schema = SchemaGenerator().get_schema(public=True)
    components = schema["components"]["schemas"]
    routes = {
        f"{method.upper()} {re.sub('{[^}]*}', '{}', path)}": _route(operation, components)
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
    }
    return {
        "routes": routes,
        "errors": {"body": "#Error"} | {str(status): f"={code}" for status, code in CODES.items()},
        "commands": dict(_commands(cli._parser())),
        "environment": dict.fromkeys(_variables(), "string"),
        "python": {name: {"takes": _parameters(pkgutil.resolve_name(name))} for name in _python_names()},
        "shapes": {name: _shape(component) for name, component in components.items()},
    }


def _named(name, required):
    return f"{name}!" if required else name


def _route(operation, components):
    takes = (
        {}
        if {} in operation["security"]
        else {"login!": [name for one in operation["security"] for name in one]}
    )
    for one in operation.get("parameters", ()):
        if one["in"] != "path":
            takes[_named(f"{one['in']} {one['name']}", one.get("required"))] = _shape(one["schema"])
        elif "enum" in one["schema"]:
            takes[one["name"]] = _shape(one["schema"])
    if body := operation.get("requestBody"):
        needed = all(_is_needed(one["schema"], components) for one in body["content"].values())
        takes[_named("body", needed)] = _content(body)
    gives = {status: _content(answer) for status, answer in operation["responses"].items() if status < "400"}
    return {"takes": takes, "gives": gives}


def _is_needed(schema, components):
    """Unless an empty body would do."""
    schema = components[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return schema.get("type") != "object" or bool(schema.get("required"))


def _content(message):
    content = {media_type: _shape(one["schema"]) for media_type, one in message.get("content", {}).items()}
    return content | {f"header {name}": "string" for name in message.get("headers", ())}


def _shape(schema):
    if "$ref" in schema:
        return "#" + schema["$ref"].rpartition("/")[2]
    if "enum" in schema:
        return _either(f"={value}" for value in schema["enum"])
    if alternatives := schema.get("anyOf") or schema.get("oneOf"):
        return _either(map(_shape, alternatives))
    if schema.get("type") == "array":
        return {"[]": _either(map(_shape, schema.get("prefixItems") or [schema.get("items") or {}]))}
    if "properties" in schema:
        required = schema.get("required", ())
        return {_named(name, name in required): _shape(one) for name, one in schema["properties"].items()}
    if schema.get("type") == "object":
        return {"*": _shape(schema.get("additionalProperties") or {})}
    return schema.get("type", "any")


def _either(shapes):
    flat = []
    for shape in shapes:
        flat += [one for one in (shape if isinstance(shape, list) else [shape]) if one not in flat]
    return flat[0] if len(flat) == 1 else flat


def _commands(parser):
    takes, place = {}, 0
    for action in parser._actions:
        value = _either(f"={one}" for one in action.choices) if action.choices else "value"
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from _commands(command)
        elif not action.option_strings:
            place += 1
            takes[_named(f"argument {place}", action.required)] = value
        elif action.help != argparse.SUPPRESS:
            for flag in action.option_strings:
                takes[_named(flag, action.required)] = "flag" if action.nargs == 0 else value
    yield parser.prog, {"takes": takes}


def _variables():
    """Those that the manual names, and that the code or the Compose file reads."""
    name = "[A-Z]+(?:_[A-Z]+)+"
    read = set(re.findall(rf"\$\{{({name})", (ROOT / "docker-compose.yml").read_text()))
    for module in ROOT.glob("fluffhammer/**/*.py"):
        read.update(re.findall(f'\\(\\s*"({name})"', module.read_text()))
    return sorted(read & {found for page in PAGES for found in re.findall(f"`({name})`", page.read_text())})


def _python_names():
    """Each begins a row of a table in the manual."""
    row = re.compile(r"^\| `((?:rules|campaigns)(?:\.\w+){2,})[(`]", re.MULTILINE)
    return [name for page in PAGES for name in row.findall(page.read_text())]


def _parameters(function):
    return {
        _named(
            one.name, one.default is one.empty and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        ): (["by name"] if one.kind is one.KEYWORD_ONLY else ["by name", f"place {place}"])
        for place, one in enumerate(inspect.signature(function).parameters.values(), 1)
    }


def main():
    """A line to each entry, so that a change shows in a diff."""
    with tempfile.TemporaryDirectory() as scratch:
        # The jobs run in an install of their own, and never in a real one.
        os.environ["FLUFFHAMMER_DATA_DIR"] = str(Path(scratch, "data"))
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        with redirect_stdout(sys.stderr):
            boot.migrate()
        record = surface() | results(Path(scratch))
    sections = []
    for section, entries in record.items():
        lines = (f'"{name}":{json.dumps(entries[name], separators=(",", ":"))}' for name in sorted(entries))
        sections.append(f'"{section}":{{\n' + ",\n".join(lines) + "\n}")
    print("{\n" + ",\n".join(sections) + "\n}")


if __name__ == "__main__":
    main()
