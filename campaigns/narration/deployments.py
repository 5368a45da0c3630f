"""Each deployment in words, which are also its diagram's text alternative."""

from typing import NamedTuple

from rules.core.missions import Deployment


class DeploymentWords(NamedTuple):
    name: str
    zones: str


DEPLOYMENTS: dict[Deployment, DeploymentWords] = {
    "long_edges": DeploymentWords(
        "Long edges", 'Each side takes a long edge, and deploys more than 12" from the centre line.'
    ),
    "short_edges": DeploymentWords(
        "Short edges", 'Each side takes a short edge, and deploys more than 12" from the centre line.'
    ),
    "diagonal": DeploymentWords(
        "Diagonal",
        'The sides take opposite corners, and deploy more than 12" from the line between the other two.',
    ),
    "quarters": DeploymentWords(
        "Quarters", 'The sides take opposite quarters, and deploy more than 12" from the centre of the table.'
    ),
    "surrounded": DeploymentWords(
        "Surrounded",
        'The defender deploys within 12" of the centre of the table, and the attacker more than 24" from it.',
    ),
}
