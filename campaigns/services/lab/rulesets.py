"""A player's named rulesets. Saving adds a version, and no version ever changes."""

from pathlib import PurePath
from typing import Annotated, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from campaigns.models import User
from campaigns.models.ruleset import MAX_RULESET_NAME, MAX_VERSION_NOTE, RulesetVersion, SavedRuleset
from campaigns.rosters.ruleset_files import RulesetFile, read_ruleset_file
from campaigns.sizes import MEGABYTE, check_size, size_in_words
from rules.core.armour_overrides import override_notes, wearers_in
from rules.core.conversion import name_key
from rules.core.rule_shapes import SpecialRule
from rules.core.ruleset import STANDARD, Ruleset
from rules.core.shapes import read
from rules.errors import BadInput
from rules.reading import read_ruleset, ruleset_data
from rules.revisions import REVISION
from rules.system.systems import STOCK, system_of

from ..battles import play
from ..battles.seats import BattleListing
from ..errors import Conflict, NotFound, TooMany
from .house_rules import TABLES, Change, changes

MAX_RULESETS = 200
MAX_VERSIONS = 1000
MAX_FILE_BYTES = 2 * MEGABYTE
MAX_BODY_BYTES = MAX_FILE_BYTES + MEGABYTE
"""For a request that may hold a whole ruleset among other things."""
STANDARD_LABEL = "Standard rules"
UNNAMED_LABEL = "House rules"


class Pick(NamedTuple):
    """A ruleset as a menu or a request names it."""

    key: str
    label: str
    ruleset: Ruleset


BASELINE = Pick("7th", system_of(STOCK).name, STOCK)
_IS_BASELINE = f'"system":"{STOCK.system}"'
"""In a version's JSON. Quotes inside a name are escaped there, so no name can match."""


class _Words(msgspec.Struct):
    name: Annotated[str, msgspec.Meta(max_length=MAX_RULESET_NAME)]
    note: Annotated[str, msgspec.Meta(max_length=MAX_VERSION_NOTE)]


def owned_by(user: User) -> QuerySet[SavedRuleset]:
    """Last saved first."""
    return SavedRuleset.objects.filter(owner=user)


def get(user: User, ruleset_id: str) -> SavedRuleset:
    saved = owned_by(user).filter(pk=ruleset_id).first() if ruleset_id.isalnum() else None
    if saved is None:
        raise NotFound("You have no such ruleset.")
    return saved


def version(user: User, ruleset_id: str, number: int | None = None) -> RulesetVersion:
    """The newest unless `number` says. Its `ruleset` is for the rules, and its `label` for people."""
    saved = get(user, ruleset_id)
    number = saved.latest if number is None else number
    found = saved.versions.filter(number=number).first() if 0 < number <= saved.latest else None
    if found is None:
        raise NotFound(f"{saved.name} has no such version. Its newest is {saved.latest}.")
    return found


def history(user: User, ruleset_id: str) -> QuerySet[RulesetVersion]:
    """Newest first."""
    return get(user, ruleset_id).versions.defer("data")


def changes_in(one: RulesetVersion) -> list[Change]:
    """Since the version before. The first is compared with the standard rules."""
    earlier = one.saved.versions.filter(number=one.number - 1).first()
    return changes(earlier.ruleset if earlier else STANDARD, one.ruleset)


def menu(user: User) -> list[tuple[str, str]]:
    """(key, label) of what a battle may be played by. The key of the standard rules is empty."""
    baselines = RulesetVersion.objects.filter(
        saved__owner=user, number=F("saved__latest"), data__contains=_IS_BASELINE
    )
    return [("", STANDARD_LABEL), *_listed(owned_by(user).exclude(pk__in=baselines.values("saved")))]


def lab_menu(user: User | None) -> list[tuple[str, str]]:
    """(key, label) of the standard rules, the baseline, and each ruleset's newest version."""
    own = _listed(owned_by(user)) if user else []
    return [("", STANDARD_LABEL), (BASELINE.key, BASELINE.label), *own]


def _listed(rulesets: QuerySet[SavedRuleset]) -> list[tuple[str, str]]:
    return [(f"{saved.pk}.{saved.latest}", str(saved)) for saved in rulesets]


def pick(user: User | None, key: str) -> Pick:
    """The baseline, or the saved version that `by_key` finds."""
    if key == BASELINE.key:
        return BASELINE
    if user is None:
        raise NotFound("Log in to use a saved ruleset.")
    one = by_key(user, key)
    return Pick(one.key, one.label, one.ruleset)


def by_key(user: User, key: str) -> RulesetVersion:
    """A key is a ruleset's id for its newest version, or `ID.3` for its third."""
    ruleset_id, dot, number = key.partition(".")
    if dot and not (number.isascii() and number.isdecimal() and len(number) <= 9):
        raise NotFound("You have no such ruleset.")
    return version(user, ruleset_id, int(number) if dot else None)


def of_battle(listing: BattleListing) -> tuple[Ruleset, str]:
    """What a battle has pinned, or will pin once it starts, and its label."""
    if listing.started:
        ruleset = play.view_of(listing).battle.setup.ruleset
    else:
        ruleset = msgspec.json.decode(listing.row.ruleset, type=Ruleset)
    return ruleset, listing.row.ruleset_name or unnamed_label(ruleset)


def override_notes_of(listing: BattleListing) -> tuple[str, ...]:
    """Whom a battle's armour overrides miss. Armies are private until it starts, so until then, nothing."""
    if not listing.started:
        return ()
    setup = play.view_of(listing).battle.setup
    return override_notes(setup.ruleset, wearers_in(pin.unit for pin in setup.units))


def is_on_earlier_rules(listing: BattleListing) -> bool:
    """Returns whether a battle began before an upgrade that changed how battles play."""
    return listing.started and play.view_of(listing).battle.rulebook.revision < REVISION


def agreed_in(listing: BattleListing) -> tuple[SpecialRule, ...]:
    """Returns the special rules that a battle's players have agreed since it began."""
    return play.view_of(listing).battle.board.taught if listing.started else ()


def unnamed_label(ruleset: Ruleset) -> str:
    if ruleset == BASELINE.ruleset:
        return BASELINE.label
    return STANDARD_LABEL if ruleset == STANDARD else UNNAMED_LABEL


def chosen(user: User | None, choice: object) -> tuple[Ruleset, str]:
    """A request's `ruleset`, and its label: a key, or options that differ from the standard."""
    if choice and isinstance(choice, str):
        picked = pick(user, choice)
        return picked.ruleset, picked.label
    return read_options(choice or {}), ""


def read_options(data: object) -> Ruleset:
    """The `ruleset` field of a request or a file."""
    try:
        return _checked(read_ruleset(data))
    except BadInput as error:
        raise error.inside("ruleset") from None


def create(user: User, name: str, ruleset: Ruleset = STANDARD, note: str = "") -> RulesetVersion:
    words, ruleset = _words(name, note), _checked(ruleset)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)  # Two at once count one another.
        if owned_by(user).count() >= MAX_RULESETS:
            raise TooMany(f"An account holds at most {MAX_RULESETS} rulesets. Delete one first.")
        return _add_version(SavedRuleset(owner=user), ruleset, words)


def save(
    user: User, ruleset_id: str, name: str, ruleset: Ruleset, note: str = "", based_on: int | None = None
) -> RulesetVersion:
    """Adds a version, unless nothing is new. With `based_on`, refuses to bury a version saved since."""
    words, ruleset = _words(name, note), _checked(ruleset)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)  # Two saves take one number each.
        last = version(user, ruleset_id)
        if last.ruleset == ruleset and last.saved.name == words.name and words.note in ("", last.note):
            return last
        if based_on not in (None, last.number):
            raise Conflict(f"Version {last.number} is the newest, and this edit did not start from it.")
        if last.number >= MAX_VERSIONS:
            raise TooMany(f"A ruleset has at most {MAX_VERSIONS:,} versions. Carry on in a copy.")
        return _add_version(last.saved, ruleset, words)


def copy(user: User, ruleset_id: str, number: int | None = None, name: str | None = None) -> RulesetVersion:
    source = version(user, ruleset_id, number)
    name = f"Copy of {source.saved.name}"[:MAX_RULESET_NAME] if name is None else name
    return create(user, name, source.ruleset, f"Copied from {source.label}")


def delete(user: User, ruleset_id: str) -> None:
    get(user, ruleset_id).delete()


def as_file(one: RulesetVersion) -> bytes:
    return _file(one.saved.name[:MAX_RULESET_NAME], one.ruleset)


def _file(name: str, ruleset: Ruleset) -> bytes:
    return msgspec.json.format(msgspec.json.encode(RulesetFile(name, ruleset_data(ruleset)))) + b"\n"


def upload(user: User, filename: str, data: bytes) -> RulesetVersion:
    """A ruleset file, or bare options as a scenario has them, which take the file's name."""
    check_size(data, MAX_FILE_BYTES)
    name = PurePath(filename).stem[:MAX_RULESET_NAME].strip() or UNNAMED_LABEL
    return create(user, *read_ruleset_file(data, name))


def _words(name: str, note: str) -> _Words:
    words = read({"name": " ".join(name.split()), "note": " ".join(note.split())}, _Words)
    if not words.name:
        raise BadInput("name", "is required")
    return words


def _checked(ruleset: Ruleset) -> Ruleset:
    data = ruleset_data(ruleset)
    for table in TABLES:
        seen = set()
        for name in data[table]:
            # A blank name is held by every name, so it would change every model.
            if not name.strip():
                raise BadInput(table, "has a row with no name")
            if name_key(name) in seen:
                raise BadInput(table, f'lists "{name}" twice')
            seen.add(name_key(name))
    # Whatever is saved must come back from its own file.
    if len(_file(" " * 4 * MAX_RULESET_NAME, ruleset)) > MAX_FILE_BYTES:
        raise BadInput("", f"the ruleset's file would be past the limit of {size_in_words(MAX_FILE_BYTES)}")
    return read_ruleset(data)  # A struct built in code has had no checks.


def _add_version(saved: SavedRuleset, ruleset: Ruleset, words: _Words) -> RulesetVersion:
    saved.name, saved.latest, saved.saved_at = words.name, saved.latest + 1, timezone.now()
    saved.save()
    data = msgspec.json.encode(ruleset).decode()
    return saved.versions.create(number=saved.latest, data=data, note=words.note)
