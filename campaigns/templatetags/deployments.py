"""What `partials/deployment.html` draws. Lengths are inches, on a table of 72 by 48."""

from typing import Any, NamedTuple

from django import template

from campaigns.narration.deployments import DEPLOYMENTS
from rules.core.missions import Deployment

register = template.Library()


class Label(NamedTuple):
    text: str
    x: str
    y: str


class Diagram(NamedTuple):
    """Its shapes are SVG paths."""

    zones: tuple[str, str]
    guides: str
    measures: str
    labels: tuple[Label, ...]


def _labels(*listed: tuple[str, float, float]) -> tuple[Label, ...]:
    """Returns the labels with their positions as text, so that no locale reformats the numbers."""
    return tuple(Label(text, str(x), str(y)) for text, x, y in listed)


DIAGRAMS: dict[Deployment, Diagram] = {
    "long_edges": Diagram(
        ("M0 0H72V12H0Z", "M0 36H72V48H0Z"),
        "M0 24H72",
        "M36 12V36 M35 12h2 M35 24h2 M35 36h2 M8 0V12 M7 12h2 M64 36V48 M63 36h2",
        _labels(('12"', 40.5, 18), ('12"', 40.5, 30), ('12"', 12.5, 6), ('12"', 59.5, 42)),
    ),
    "short_edges": Diagram(
        ("M0 0H24V48H0Z", "M48 0H72V48H48Z"),
        "M36 0V48",
        "M24 24H48 M24 23v2 M36 23v2 M48 23v2 M0 40H24 M24 39v2 M48 10H72 M48 9v2",
        _labels(('12"', 30, 21), ('12"', 42, 21), ('24"', 12, 37), ('24"', 60, 7)),
    ),
    "diagonal": Diagram(
        ("M0 0H50.4L0 33.6Z", "M72 48H21.6L72 14.4Z"),
        "M0 48L72 0",
        "M29.3 14L42.7 34 M35.2 24.6l1.6-1.2",
        _labels(('12"', 37.5, 16.5), ('12"', 34.5, 31.5), ('50"', 22, 3.5), ('34"', 4.5, 16)),
    ),
    "quarters": Diagram(
        ("M0 0H36V12A12 12 0 0 0 24 24H0Z", "M72 48H36V36A12 12 0 0 0 48 24H72Z"),
        "M0 24H72 M36 0V48",
        "M27.5 15.5L44.5 32.5 M35.2 24.8l1.6-1.6",
        _labels(('12"', 23.5, 12.5), ('12"', 48.5, 35.5), ('36"', 16, 3.5), ('24"', 4.5, 13)),
    ),
    "surrounded": Diagram(
        (
            "M0 0H36A24 24 0 0 0 36 48H0Z M72 0H36A24 24 0 0 1 36 48H72Z",
            "M24 24a12 12 0 0 0 24 0a12 12 0 0 0-24 0Z",
        ),
        "",
        "M36 24H60 M36 23v2 M48 23v2 M60 23v2",
        _labels(
            ('12"', 42, 21),
            ('12"', 54, 21),
            ("Defender", 36, 29),
            ("Attacker", 9.5, 3.2),
            ("Attacker", 62.5, 44.8),
        ),
    ),
}


@register.filter
def diagram_of(deployment: Deployment) -> dict[str, Any]:
    return DEPLOYMENTS[deployment]._asdict() | {"shapes": DIAGRAMS[deployment]}
