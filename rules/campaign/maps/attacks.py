"""Which territories a player may attack in a game, on a campaign's map."""

from ...errors import Impossible
from ..state import Campaign, Game, Territory


class Front:
    """The territories that one player can attack in one game."""

    def __init__(self, campaign: Campaign, game: Game, attacker: str) -> None:
        assert campaign.map
        self.campaign, self.game, self.attacker, self.map = campaign, game, attacker, campaign.map
        own, opponents = game.sides[game.side_of(attacker)], game.opponents_of(attacker)
        self._friends = self._with_team_mates(own) - set(opponents)
        left = {seat for seat, player in campaign.players.items() if player.dropped is not None}
        self._foes = (self._with_team_mates(opponents) | left) - self._friends
        held = (land for land in campaign.territories.values() if land.holder in self._friends)
        self._border = {number for land in held for number in land.neighbours}

    def _with_team_mates(self, seats: tuple[str, ...]) -> set[str]:
        players = self.campaign.players
        teams = {players[seat].team for seat in seats} - {None}
        return {*seats, *(player.id for player in players.values() if player.team in teams)}

    def is_target(self, land: Territory) -> bool:
        """Whether it is unclaimed, or is held by an opponent, by their team, or by someone who has left."""
        return land.holder is None or land.holder in self._foes

    def obstacle(self, land: Territory) -> Impossible | None:
        """Returns what an organizer would have to overrule. A side with no land may attack anywhere."""
        made = sum(self.game.on_one_side(one.attacker or "", self.attacker) for one in self.game.stakes)
        if made >= self.map.attacks:
            most = f"{self.map.attacks} {'territory' if self.map.attacks == 1 else 'territories'}"
            return Impossible("attack_limit", f"Each side can attack {most} in a game.")
        if self.map.front_line and self._border and land.id not in self._border:
            message = f"{land.name} is not on the front line: the attacker's side holds nothing next to it."
            return Impossible("front_line", message)
        return None


def may_attack_in(campaign: Campaign, game: Game) -> bool:
    return bool(campaign.map) and not campaign.ended and game.status == "unplayed" and game.battle is None


def at_stake(campaign: Campaign) -> dict[int, Game]:
    """Returns the game on which each territory is staked now."""
    return {
        one.territory: game for game in campaign.games.values() if not game.settled for one in game.stakes
    }


def targets(campaign: Campaign, game: Game, attacker: str) -> list[Territory]:
    """Returns the territories that this player may attack in this game now."""
    if not may_attack_in(campaign, game):
        return []
    front, taken = Front(campaign, game, attacker), at_stake(campaign)
    lands = (land for land in campaign.territories.values() if land.id not in taken)
    return [land for land in lands if front.is_target(land) and not front.obstacle(land)]
