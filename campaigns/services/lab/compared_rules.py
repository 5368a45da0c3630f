"""What a comparison or a re-pricing goes from and to, and its changed rules in players' words."""

from typing import Any

from campaigns.services.campaigns.played_rules import played_by
from rules.core.shapes import plain
from rules.lab.differences import TAUGHT
from rules.lab.inputs import ruleset_in

from .house_rules import OPTIONS, TABLES, Change, changes

MAX_PLAYED = 20
EFFECTS = {
    "changes": "Changes the figures",
    "none": "No effect",
    "hidden": "Hidden by another change",
    "unsure": "Cannot tell",
    "untested": "Not tested",
}


def label_of(field: str, row: str | None) -> str:
    """The label that a `Change` gives this rule."""
    if row is None:
        return OPTIONS[field].label
    if field == TAUGHT:
        return f"Taught rule: {row}"
    return f"{TABLES[field].label}: {(TABLES[field].rows or {}).get(row, row)}"


def with_played(result: dict[str, Any], inputs: dict[str, Any], draft_name: str) -> dict[str, Any]:
    """A re-pricing's result, with each ruleset that it starts from."""
    played, draft = played_by(log["battle"] for log in inputs["battles"]), ruleset_in(inputs)
    start = played[0].name if len(played) == 1 else f"{len(played)} different rulesets"
    each = [changes(one.ruleset, draft) for one in played]
    listed = [
        {"name": one.name, "battles": one.battles, "differences": [plain(change) for change in found]}
        for one, found in zip(played[:MAX_PLAYED], each, strict=False)
    ]
    every = list(dict.fromkeys(change for found in each for change in found))
    return with_names(result, f"{start} (as played)", draft_name, every) | {"played": listed}


def with_names(result: dict[str, Any], before: str, after: str, differences: list[Change]) -> dict[str, Any]:
    """A result of changes, with the names of both rulesets and of each rule whose effect it gives."""
    if before == after:
        before, after = f"{before} (before)", f"{after} (after)"
    if "effects" in result:
        effects = [one | {"label": label_of(one["field"], one["row"])} for one in result["effects"]]
        result = result | {"effects": effects}
    return result | {"from": before, "to": after, "differences": [plain(one) for one in differences]}
