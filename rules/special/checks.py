"""What a set of taught rules must be before it is played."""

from collections.abc import Sequence

from ..core.rule_shapes import SpecialRule
from ..errors import BadInput
from .library import MAX_GRANT_DEPTH, Library
from .spelling import key_of


def check_taught(taught: Sequence[SpecialRule], library: Library) -> None:
    """Raises BadInput for a name given twice, a circle or too long a chain. `library` holds the rules too."""
    seen: set[str] = set()
    depths: dict[str, int] = {}
    for position, rule in enumerate(taught):
        try:
            if key_of(rule.name) in seen:
                raise BadInput("name", f'"{rule.name}" is given twice')
            seen.add(key_of(rule.name))
            _depth(rule, library, (), depths)
            if rule.same_as and library.find(rule.same_as) is None:
                raise BadInput("same_as", f'there is no rule called "{rule.same_as}"')
        except BadInput as error:
            raise error.inside(f"[{position}]") from None


def _depth(rule: SpecialRule, library: Library, path: tuple[str, ...], depths: dict[str, int]) -> int:
    """How many grants follow one another from this rule."""
    field = "same_as" if rule.same_as else "effects"
    if rule.name in path:
        circle = " > ".join((*path[path.index(rule.name) :], rule.name))
        raise BadInput(field, f"these rules lead to each other in a circle: {circle}")
    if rule.name not in depths and len(path) <= MAX_GRANT_DEPTH:
        names = [rule.same_as] if rule.same_as else [effect.grant for effect in rule.effects if effect.grant]
        found = filter(None, (library.entry(name) or library.find(name) for name in names))
        depths[rule.name] = max(
            (1 + _depth(one, library, (*path, rule.name), depths) for one in found), default=0
        )
    if len(path) + depths.get(rule.name, 0) > MAX_GRANT_DEPTH:
        first = (*path, rule.name)[0]
        raise BadInput(field, f'the grants from "{first}" are past the limit of {MAX_GRANT_DEPTH} deep')
    return depths[rule.name]
