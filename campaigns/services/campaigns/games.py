"""A campaign's games as logged battles: beginning one, and keeping the campaign in step with it."""

from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from campaigns.models import User
from campaigns.models.battle import Battle, Seat
from rules.battle.commands import DiceMode, Text
from rules.battle.events import ActionPaused, ActionUndone, BattleEnded, Resolved
from rules.campaign import commands as c
from rules.campaign.battles import opening, sides_of
from rules.campaign.chapters import mission_of, over_the_limit
from rules.campaign.growth.standing import owes_scars
from rules.campaign.results import counts_its_battle
from rules.campaign.state import Game
from rules.core.missions import Mission
from rules.core.profiles import Army
from rules.core.shapes import read
from rules.errors import Impossible

from ..battles import play
from ..battles.seats import BattleListing, listing_of, playing
from ..errors import Forbidden
from ..missions import in_campaigns, missions
from . import acts, chapters, guards, members
from .access import Seen


class _Dice(msgspec.Struct):
    dice: DiceMode


class _Override(msgspec.Struct):
    override: Text


def begin(
    user: User,
    campaign_id: str,
    number: int,
    first: str | None = None,
    dice: str | None = None,
    mission: str | None = None,
    override: str | None = None,
) -> BattleListing:
    """Returns the game's battle, which it opens under today's terms and revision if there is none.

    A `mission` of None is the chapter's, if any. `override` is an organizer's reason to allow a large army.
    """
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        game, campaign = seen.game(number), seen.campaign
        if not (seen.organizes or seen.seat.id in game.players):
            raise Forbidden("Only this game's players, or an organizer, can begin it.")
        if game.battle and game.has_live_battle:
            return listing_of(user, game.battle)
        if game.status != "unplayed":
            raise Impossible(
                "game_under_way", f"Game {game.id} is {game.status}, so it has no battle to begin."
            )
        sides = sides_of(game, first or game.seats[0])
        mode = read({"dice": dice or campaign.terms.dice}, _Dice).dice
        played, swapped = _mission(user, seen, game, mission)
        override = _reason(seen, game, override)
        for seat in (seat for seat in game.players if owes_scars(campaign, seat)):
            opened.send(c.RollScars(seat=seat))
        first_event = opening(opened.seen.campaign, sides, partial(_army_of, seen), mode, played)
        row = Battle.objects.create(
            host=user,
            dice=mode,
            ruleset=msgspec.json.encode(campaign.terms.ruleset).decode(),
            ruleset_name=seen.row.ruleset_name,
            mission=missions.as_text(played),
            campaign=seen.row,
            game=game.id,
        )
        Seat.objects.bulk_create(
            Seat(
                battle=row,
                side=side,
                place=place,
                member=member,
                user_id=member.user_id,
                army_id=member.army_id,
                army_name=member.army_name,
                accepted=True,
                delegated=member.user_id is None,
            )
            for side, seats in enumerate(sides)
            for place, member in enumerate(map(seen.member, seats))
        )
        origin = play.begin(row, first_event).origin
        begun = c.Begin(game=game.id, battle=row.pk, origin=origin, first=sides[0][0])
        opened.send(replace(begun, other_mission=swapped, over_limit=bool(override), reason=override))
    return listing_of(user, row.pk)


def _mission(user: User, seen: Seen, game: Game, slug: str | None) -> tuple[Mission | None, bool]:
    """Returns the mission to play, and whether it takes the place of the chapter's."""
    pinned = mission_of(seen.campaign, game)
    if pinned and slug in (None, "", pinned.slug):
        return chapters.whole_mission(seen, pinned), False
    if pinned and not seen.organizes:
        raise Forbidden(f"Chapter {game.round} is played with {pinned.name}. An organizer can swap it.")
    return in_campaigns.chosen(user, seen, slug), pinned is not None


def _reason(seen: Seen, game: Game, override: str | None) -> str | None:
    """Returns the override, unless there is nothing to override."""
    if not (override and override.strip() and over_the_limit(seen.campaign, game)):
        return None
    return read({"override": override}, _Override).override


def _army_of(seen: Seen, seat: str) -> Army:
    enrolled = seen.campaign.players[seat].army
    assert enrolled, "an opening checks this first"
    return members.frozen(seen, enrolled, seen.member(seat).army_name)


def act_in_battle(
    user: User, battle_id: str, data: Any, expected_seq: int | None = None, key: str | None = None
) -> play.BattleView:
    """Carries out one command, and keeps a campaign's game in step with its battle."""
    listing = playing(user, battle_id)
    row = listing.row
    if row.campaign_id is None:
        return play.act(listing, user, data, expected_seq, key)
    # Under the campaign's lock, so that no action slips in as the game is being settled.
    with acts.locked(user, row.campaign_id) as opened:
        view = play.act(listing, user, data, expected_seq, key)
        game = opened.seen.game(row.game or 0)
        if view.repeated:
            return view
        if not listing.seat.organizer:
            guards.check_players_entry(game, view)
        if game.settled:
            _follow_settled(opened, game, view)
        elif not game.withdrawn:
            _follow_unsettled(opened, game, view)
    return view


def _follow_settled(opened: acts.Session, game: Game, view: play.BattleView) -> None:
    if view.id != game.battle or not isinstance(view.event, Resolved | ActionUndone):
        return
    facts = game.settled.result.facts if game.settled else None
    if facts and facts.finished and view.battle.board.outcome.status != "finished":
        raise Impossible("settled", "This game is settled, so it stays finished. Dispute it instead.")
    # A player who only ends the battle must not bring a log into a result that had none.
    if facts or (view.seat.organizer and counts_its_battle(opened.seen.campaign, game)):
        opened.send(c.FollowBattle(game=game.id))


def _follow_unsettled(opened: acts.Session, game: Game, view: play.BattleView) -> None:
    """Reports the result of a finished battle, frees the game of an abandoned one, or undoes either."""
    event, status, seen = view.event, view.battle.board.outcome.status, opened.seen
    if view.id != game.battle:
        if status != "abandoned":
            opened.send(c.FollowBattle(game=game.id, battle=view.id))
        return
    plays_on = isinstance(event, Resolved | ActionPaused) and status != "abandoned"
    if plays_on and game.awaits == seen.seat.id and not seen.campaign.ended:
        opened.send(c.Accept(game=game.id))
    if isinstance(event, BattleEnded) and status == "finished":
        if not seen.campaign.ended:
            opened.send(c.ReportResult(game=game.id))
    elif isinstance(event, BattleEnded | ActionUndone):
        opened.follow_unsettled(game)
