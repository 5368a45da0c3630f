"""A game's debriefs as people see them, and who still owes one."""

from msgspec import Struct

from rules.campaign import debriefs
from rules.campaign.records import UnitDeeds, deeds_in
from rules.campaign.state import Campaign, Game

from ..errors import Forbidden, NotFound
from .access import Seen


class ArmyDebrief(Struct, kw_only=True):
    seat: str
    id: int | None
    """What `agree_debrief` takes as `debrief`. Null until one is sent."""
    by: str | None
    attested: bool
    """Its figures were typed, with no log to check them by."""
    owed: bool
    """The game has no log, and nobody has typed what this army did."""
    agreed_by: str | None
    ruled: bool
    """An organizer has amended it, or ruled on its game since."""
    units: list[UnitDeeds]
    """Those that fought. They count once the game is settled."""

    @property
    def kills(self) -> int:
        return sum(one.kills for one in self.units)

    @property
    def losses(self) -> int:
        return sum(one.losses for one in self.units)

    @property
    def unit_of_the_match(self) -> str | None:
        return next((one.unit for one in self.units if one.unit_of_the_match), None)


def _of_army(campaign: Campaign, game: Game, seat: str) -> ArmyDebrief:
    sent, units = game.debrief_of(seat), deeds_in(game, seat)
    return ArmyDebrief(
        seat=seat,
        id=sent.seq if sent else None,
        by=sent.by if sent else None,
        attested=any(one.attested for one in units),
        owed=debriefs.is_owed(campaign, game, seat),
        agreed_by=sent.agreed_by if sent else None,
        ruled=bool(sent and sent.ruled),
        units=units,
    )


def of_game(campaign: Campaign, game: Game) -> list[ArmyDebrief]:
    """Returns one for each army, if the game was played."""
    seats = (seat for side in game.sides for seat in side)
    return [_of_army(campaign, game, seat) for seat in seats if not debriefs.obstacle(campaign, game, seat)]


def are_expected(campaign: Campaign) -> bool:
    """Whether debriefs change the next battle. Otherwise nobody is reminded of them."""
    return campaign.terms.attrition or campaign.grows


def owed(campaign: Campaign) -> list[tuple[Game, str]]:
    """Returns each score-only game and seat that still lacks a debrief, oldest first."""
    return [
        (game, seat)
        for game in campaign.games.values()
        for seat in game.players
        if campaign.players[seat].dropped is None and debriefs.is_owed(campaign, game, seat)
    ]


def why_not(seen: Seen, game: Game, seat: str) -> str:
    """Returns why the viewer cannot send this seat's debrief now, or nothing if they can."""
    campaign = seen.campaign
    if refusal := debriefs.obstacle(campaign, game, seat):
        return str(refusal)
    if seen.organizes:
        return ""
    if not seen.acts_for(seat):
        return "Only the player concerned, or an organizer, can do that."
    if campaign.ended:
        return "This campaign has ended."
    return debriefs.why_final(campaign, game, seat)


def game_to_debrief(seen: Seen, number: int, seat: str) -> Game:
    """Returns the game, for the seat's own player or an organizer."""
    game = seen.game(number)
    if seat not in game.players:
        raise NotFound("There is no such player in this game.")
    if not (seen.seat.organizer or seen.seat.id == seat):
        raise Forbidden("Only the player concerned, or an organizer, can do that.")
    return game


def awaits_a_look(seen: Seen, game: Game, debrief: ArmyDebrief) -> bool:
    """Whether this is an opponent's typed debrief that the viewer's side has not yet agreed or disputed."""
    opposes = seen.me is not None and seen.me.pk in game.opponents_of(debrief.seat)
    disputed = any(one.attack is None for one in game.open_disputes)
    answered = debrief.agreed_by or debrief.ruled or disputed or seen.campaign.ended
    return opposes and debrief.attested and not answered
