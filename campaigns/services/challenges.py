"""Getting two armies to the table."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec

from campaigns import store
from campaigns.models import User
from campaigns.models.army import Army
from campaigns.models.base import new_id
from campaigns.models.battle import Battle, Seat
from rules.battle.commands import DiceMode
from rules.battle.opening import check_ready, open_battle
from rules.profiles import MAX_NAME
from rules.ruleset import STANDARD, Ruleset
from rules.shapes import read

from . import armies, play
from .errors import Conflict, Forbidden, NotFound, TooMany
from .seats import NO_SUCH_BATTLE, Listed, invitation, listing, playing

MAX_BATTLES = 10_000
MAX_WAITING = 100


class Terms(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    armies: Annotated[
        list[Annotated[str, msgspec.Meta(max_length=64)]], msgspec.Meta(min_length=1, max_length=2)
    ]
    """With one army, the battle waits for whoever opens its join link to bring the second."""
    first_army: Literal[0, 1] = 0
    """Which of the two goes first, and becomes side 0."""
    dice: DiceMode = "server"
    ruleset_name: Annotated[str, msgspec.Meta(max_length=MAX_NAME)] = ""


def start(
    user: User,
    army_ids: Sequence[str],
    dice: str = "server",
    ruleset: Ruleset = STANDARD,
    ruleset_name: str = "",
    *,
    first_army: int = 0,
) -> Listed:
    """It starts at once if both armies are yours. Otherwise it waits to be accepted or joined."""
    terms = read(
        {"armies": army_ids, "first_army": first_army, "dice": dice, "ruleset_name": ruleset_name}, Terms
    )
    with store.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)  # Two starts at once count one another.
        _check_room(user)
        found = Army.objects.in_bulk(terms.armies)
        own = [army for army in found.values() if army.owner_id == user.pk]
        if not own or found.keys() != set(terms.armies):
            raise NotFound("There is no such army, or neither army is yours.")
        row = Battle.objects.create(
            host=user,
            dice=terms.dice,
            ruleset=msgspec.json.encode(ruleset).decode(),
            ruleset_name=" ".join(terms.ruleset_name.split()),
            join_token=new_id() if len(terms.armies) == 1 else "",
        )
        seats = [Seat(battle=row, side=side) for side in (terms.first_army, 1 - terms.first_army)]
        for seat, army_id in zip(seats, terms.armies, strict=False):
            _fill(seat, found[army_id], accepted=found[army_id] in own)
        Seat.objects.bulk_create(seats)
        if all(seat.accepted for seat in seats):
            _begin(row)
        else:
            check_ready(own[0].profile())
    return listing(user, row.pk)


def accept(user: User, battle_id: str) -> Listed:
    """Both armies are pinned as they stand now. Accepting twice changes nothing."""
    with store.atomic():
        row = _locked(playing(user, battle_id))
        if row.status == Battle.Status.DECLINED:
            raise Conflict("This challenge was declined.")
        if row.status == Battle.Status.WAITING:
            if not row.seats.filter(user=user, accepted=False).update(accepted=True):
                raise Forbidden("Only the player who was challenged can accept.")
            _begin(row)
    return listing(user, battle_id)


def decline(user: User, battle_id: str) -> None:
    """Turns a challenge down. From whoever made it, withdraws it without trace."""
    with store.atomic():
        row = _locked(playing(user, battle_id))
        if row.stream_id:
            raise Conflict("This battle has started. Finish or abandon it instead.")
        if row.host_id in (user.pk, None):
            row.delete()
        else:
            row.status = Battle.Status.DECLINED
            row.save(update_fields=["status"])
            row.seats.filter(user=user).update(user=None, army=None, army_name="")


def join(user: User, token: str, army_id: str) -> Listed:
    """Takes the empty side of the battle behind a join link. Joining twice changes nothing."""
    with store.atomic():
        row = _locked(invitation(user, token))
        if not row.stream_id:
            seat = row.seats.get(accepted=False)
            _fill(seat, armies.get(user, army_id), accepted=True)
            seat.save()
            _begin(row)
        elif not row.seats.filter(user=user).exists():
            raise Conflict("Someone else has joined this battle.")
    return listing(user, row.pk)


def _check_room(user: User) -> None:
    hosted = Battle.objects.filter(host=user)
    if hosted.count() >= MAX_BATTLES:
        raise TooMany(f"An account starts at most {MAX_BATTLES:,} battles.")
    if hosted.filter(status=Battle.Status.WAITING).count() >= MAX_WAITING:
        raise TooMany(f"You have {MAX_WAITING} battles waiting for an opponent. Withdraw one first.")


def _locked(listed: Listed) -> Battle:
    row = Battle.objects.select_for_update().filter(pk=listed.id).first()
    if row is None:
        raise NotFound(NO_SUCH_BATTLE)
    return row


def _fill(seat: Seat, army: Army, *, accepted: bool) -> None:
    seat.user_id, seat.army, seat.army_name, seat.accepted = army.owner_id, army, army.name, accepted


def _begin(row: Battle) -> None:
    profiles = []
    for seat in row.seats.select_related("army"):
        if seat.army is None:
            raise Conflict("One of the armies has been deleted since. Start a new battle.")
        profiles.append(seat.army.profile())
        if seat.army_name != seat.army.name:
            row.seats.filter(pk=seat.pk).update(army_name=seat.army.name)
    ruleset = msgspec.json.decode(row.ruleset, type=Ruleset)
    play.begin(row, open_battle((profiles[0], profiles[1]), ruleset, msgspec.convert(row.dice, DiceMode)))
