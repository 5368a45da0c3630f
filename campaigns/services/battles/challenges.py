"""Starting a battle, and accepting, declining or joining one that waits."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec

from campaigns import store
from campaigns.models import User
from campaigns.models.army import Army
from campaigns.models.base import new_id
from campaigns.models.battle import Battle, Seat
from rules.battle.commands import DiceMode
from rules.battle.opening import MAX_ALLIES, check_ready, open_battle
from rules.core import profiles
from rules.core.missions import Mission
from rules.core.profiles import MAX_NAME
from rules.core.ruleset import STANDARD, Ruleset
from rules.core.shapes import read
from rules.rulebook import Rulebook
from rules.system.systems import check_for_play

from ..armies import armies
from ..errors import Conflict, Forbidden, NotFound, TooMany
from ..missions import missions
from . import army_copies, play
from .seats import NO_SUCH_BATTLE, BattleListing, invitation, listing_of, playing

MAX_BATTLES = 10_000
MAX_WAITING = 100

_ArmyId = Annotated[str, msgspec.Meta(max_length=64)]
_Allies = Annotated[tuple[_ArmyId | None, ...], msgspec.Meta(max_length=MAX_ALLIES)]


class Terms(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    armies: Annotated[list[_ArmyId], msgspec.Meta(min_length=1, max_length=2)]
    """With one army, the battle waits for whoever opens its join link to bring the second."""
    allies: tuple[_Allies, _Allies] = ((), ())
    """Further armies beside each of `armies`. A null is a seat for whoever opens the join link."""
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
    allies: Sequence[Sequence[str | None]] = ((), ()),
    mission: Mission | None = None,
) -> BattleListing:
    """Returns a new battle.

    It starts at once if every army is yours, and otherwise waits with a copy of each.
    """
    terms = read(
        {
            "armies": army_ids,
            "allies": allies,
            "first_army": first_army,
            "dice": dice,
            "ruleset_name": ruleset_name,
        },
        Terms,
    )
    check_for_play(ruleset)
    with store.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)  # Two starts at once count one another.
        _check_room(user)
        fielded = _fielded(user, terms)
        row = Battle.objects.create(
            host=user,
            dice=terms.dice,
            ruleset=msgspec.json.encode(ruleset).decode(),
            ruleset_name=" ".join(terms.ruleset_name.split()),
            mission=missions.as_text(mission),
            join_token=new_id() if None in fielded.values() else "",
        )
        seats = [Seat(battle=row, side=side, place=place) for side, place in fielded]
        for seat, army in zip(seats, fielded.values(), strict=True):
            if army:
                _fill(seat, army, accepted=army.owner_id == user.pk)
        waits = not all(seat.accepted for seat in seats)
        for seat in seats:
            if waits and seat.army:
                seat.army_copy = army_copies.copy_of(seat.army)
        Seat.objects.bulk_create(seats)
        _begin_or_wait(row, [seat for seat in seats if seat.accepted])
    return listing_of(user, row.pk)


def _fielded(user: User, terms: Terms) -> dict[tuple[int, int], Army | None]:
    """Returns each seat's army by side and place, or None for an open seat."""
    firsts = [*terms.armies, None][:2]
    ids = {(n, place): one for n in (0, 1) for place, one in enumerate((firsts[n], *terms.allies[n]))}
    found = Army.objects.in_bulk([one for one in ids.values() if one])
    if not (set(terms.armies) <= found.keys() and any(army.owner_id == user.pk for army in found.values())):
        raise NotFound("There is no such army, or neither army is yours.")
    for (n, place), one in ids.items():
        if one is not None and one not in found:
            raise NotFound(f"allies[{n}][{place - 1}]: there is no such army.")
    return {(n ^ terms.first_army, place): found.get(one or "") for (n, place), one in ids.items()}


def accept(user: User, battle_id: str) -> BattleListing:
    """Accepts for each army of yours, as it stood at the challenge. Accepting twice changes nothing."""
    with store.atomic():
        row = _locked(playing(user, battle_id))
        if row.status == Battle.Status.DECLINED:
            raise Conflict("This challenge was declined.")
        if row.status == Battle.Status.WAITING:
            if row.host_id == user.pk:
                raise Forbidden("Only a player who was challenged can accept.")
            seats = list(row.seats.filter(user=user, accepted=False))
            for seat in seats:
                # The challenger has not been shown its name yet, so its owner is free to change that.
                seat.accepted, seat.army_name = True, seat.army.name if seat.army else seat.army_name
                seat.army_copy = army_copies.settled(seat)
                seat.save(update_fields=["accepted", "army_name", "army_copy"])
            _begin_or_wait(row, seats)
    return listing_of(user, battle_id)


def decline(user: User, battle_id: str) -> None:
    """Declines a challenge, or deletes it if the user made it.

    A player who leaves a battle that has a join link only opens their seat again.
    """
    with store.atomic():
        row = _locked(playing(user, battle_id))
        own = row.seats.filter(user=user)
        emptied = {"user": None, "army": None, "army_name": "", "army_copy": None, "accepted": False}
        if row.stream_id:
            raise Conflict("This battle has started. Finish or abandon it instead.")
        if row.host_id in (user.pk, None):
            row.delete()
        elif row.join_token:
            own.update(**emptied)
        else:
            row.status = Battle.Status.DECLINED
            row.save(update_fields=["status"])
            own.update(**emptied)
            row.seats.update(army_copy=None)


def join(user: User, token: str, army_id: str, side: int | None = None) -> BattleListing:
    """Takes an open seat behind a join link, on `side` if it is given. Joining twice changes nothing."""
    with store.atomic():
        row = _locked(invitation(user, token))
        seats = list(row.seats.order_by("place", "side"))
        own = [seat for seat in seats if seat.user_id == user.pk]
        free = [seat for seat in seats if not (seat.accepted or seat.user_id)]
        again = row.host_id != user.pk and any(s.army_id == army_id and side in (None, s.side) for s in own)
        if again or (own and not free):
            return listing_of(user, row.pk)
        seat = next((seat for seat in free if side in (None, seat.side)), None)
        if seat is None:
            raise Conflict("That side is full." if free else "Someone else has joined this battle.")
        army = armies.get(user, army_id)
        _fill(seat, army, accepted=True)
        seat.army_copy = army_copies.copy_of(army)
        seat.save()
        _begin_or_wait(row, [seat])
    return listing_of(user, row.pk)


def _check_room(user: User) -> None:
    hosted = Battle.objects.filter(host=user)
    if hosted.count() >= MAX_BATTLES:
        raise TooMany(f"An account starts at most {MAX_BATTLES:,} battles.")
    if hosted.filter(status=Battle.Status.WAITING).count() >= MAX_WAITING:
        raise TooMany(f"You have {MAX_WAITING} battles waiting for an opponent. Withdraw one first.")


def _locked(listing: BattleListing) -> Battle:
    row = Battle.objects.select_for_update().filter(pk=listing.id).first()
    if row is None:
        raise NotFound(NO_SUCH_BATTLE)
    return row


def _fill(seat: Seat, army: Army, *, accepted: bool) -> None:
    seat.user_id, seat.army, seat.army_name, seat.accepted = army.owner_id, army, army.name, accepted


def _begin_or_wait(row: Battle, newly_accepted: Sequence[Seat]) -> None:
    """Begins the battle if everyone has accepted.

    Otherwise it checks the new armies now, so that one that cannot fight is refused to its own player.
    """
    if not row.seats.filter(accepted=False).exists():
        _begin(row)
        return
    for seat in newly_accepted:
        check_ready(army_copies.army_in(seat))


def _begin(row: Battle) -> None:
    sides: tuple[list[profiles.Army], list[profiles.Army]] = ([], [])
    for seat in row.seats.select_related("army"):
        army = army_copies.army_in(seat)
        sides[seat.side].append(army)
        if seat.army_copy is not None or seat.army_name != army.name:
            row.seats.filter(pk=seat.pk).update(army_name=army.name, army_copy=None)
    ruleset = msgspec.json.decode(row.ruleset, type=Ruleset)
    play.begin(
        row,
        open_battle(
            (sides[0][0], sides[1][0]),
            Rulebook.of(ruleset),
            msgspec.convert(row.dice, DiceMode),
            allies=(sides[0][1:], sides[1][1:]),
            mission=missions.from_text(row.mission),
        ),
    )
