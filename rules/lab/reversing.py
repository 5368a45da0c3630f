"""A one-way study with its sides swapped, in the same situation."""

from typing import Any

_REACTIONS = ("gone_to_ground", "jink")


def reversals(inputs: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the inputs to try, best first. A study in which both sides attack has none."""
    match inputs.get("kind"):
        case "matrix":
            return [inputs | {"attackers": inputs["targets"], "targets": inputs["attackers"]}]
        case "attack":
            return _scenarios(inputs)
        case "sweep":
            return [inputs | {"scenario": one} for one in _scenarios(inputs["scenario"])]
    return []


def _scenarios(scenario: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns it swapped, and then swapped without reactions, in case the new target cannot make them."""
    attack = {key: value for key, value in scenario["attack"].items() if key != "weapons"}
    for key in ("modifiers", "switches"):
        if own := attack.get(key):
            attack[key] = {"attacker": own.get("target", []), "target": own.get("attacker", [])}
    swapped = scenario | {"attacker": scenario["target"], "target": scenario["attacker"]}
    unmoved = {key: value for key, value in attack.items() if key not in _REACTIONS}
    return [swapped | {"attack": one} for one in (attack, unmoved)]
