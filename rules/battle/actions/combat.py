"""Who is in a combat, how each unit fights, and the duel."""

from ...attack import leadership
from ...attack.melee import (
    ATTACKS_PER_SWEEP,
    Round,
    attacks_of,
    can_strike,
    grenades_misused,
    may_sweep,
    weapon_in_hand,
    weapons_lacked,
)
from ...errors import BadInput, Impossible
from ...revisions import Fix
from ...system.squads import Squad
from ...system.table_units import Figure
from ..commands import Fight, Orders
from ..play import Play, label_of
from ..table import Table, model_id

REFUSE = "refuse"


def combat_of(table: Table, squad: Squad) -> list[Squad]:
    """Every squad that is linked to this one by blows, in roster order."""
    found, frontier = {squad.lead.id}, [squad]
    while frontier:
        for enemy in table.enemies_engaged(frontier.pop()):
            if enemy.lead.id not in found:
                found.add(enemy.lead.id)
                frontier.append(enemy)
    return table.squads(found)


def round_of(squad: Squad, weapons: tuple[str, ...] = ()) -> Round:
    if complaint := weapons_lacked(squad, weapons):
        raise Impossible("no_such_weapon", complaint)
    charged, was_charged = squad.has("charged"), squad.has("was_charged")
    return Round(
        charged, was_charged, charged or was_charged, squad.has("slowed"), weapons, squad.has("disordered")
    )


class Combat:
    """A fight's orders, checked. It rolls nothing."""

    def __init__(self, play: Play, action: Fight, squads: list[Squad]) -> None:
        self.play = play
        given = {play.squad(orders.unit).lead.id: orders for orders in action.orders}
        for key in given.keys() - {squad.lead.id for squad in squads}:
            raise Impossible("not_in_combat", f"{play.unit(key).name} is not in this combat.")
        self.orders = {s.lead.id: given.get(s.lead.id) or Orders(unit=s.lead.id) for s in squads}
        self.squads = [play.nearest_first(squad, self.orders_of(squad).order) for squad in squads]
        self.rounds = {s.lead.id: round_of(s, self.orders_of(s).weapons) for s in squads}
        self.shirker: Figure | None = None
        """A character who refused a duel, and cannot strike."""
        for squad in self.squads:
            orders = self.orders_of(squad)
            play.check_chris_save(orders.chris_save)
            if orders.target and play.unit(orders.target).id not in play.place_of(squad).engaged:
                enemy = play.unit(orders.target).name
                raise Impossible("not_in_combat", f"{squad.name} is not fighting {enemy}.")
            for target in self.enemies_of(squad)[:1]:
                if complaint := grenades_misused(squad, orders.weapons, target):
                    raise Impossible("grenade_target", complaint)
        self.sweeps = {
            play.living_figure(sweep.model, squads): (
                sweep.sweeps,
                list(dict.fromkeys(play.living_figure(model, squads) for model in sweep.contact)),
            )
            for sweep in action.sweeps
        }
        if len(self.sweeps) < len(action.sweeps):
            raise BadInput("sweeps", "name each model once, with the number of its sweeps")
        self.challenger = play.living_figure(action.challenger, squads) if action.challenger else None
        self.rival = action.rival
        self._check_duel()
        self._check_sweeps()

    def orders_of(self, squad: Squad) -> Orders:
        return self.orders[squad.lead.id]

    def test_for_fear(self) -> None:
        for squad in self.squads:
            leadership.fear_test(self.play.referee, squad, self.enemies_of(squad))

    def round_now(self, squad: Squad) -> Round:
        """How it fights as the combat stands, with its effects held against those of its first enemy."""
        this_round = self.rounds[squad.lead.id]
        return next((this_round.against(squad, enemy.crew()) for enemy in self.enemies_of(squad)), this_round)

    def squad_of(self, figure: Figure) -> Squad:
        return next(squad for squad in self.squads if figure.unit in squad.units)

    def enemies_of(self, squad: Squad) -> list[Squad]:
        """Those still standing that it is engaged with, its chosen target first."""
        engaged, wanted = self.play.place_of(squad).engaged, self.orders_of(squad).target
        enemies = [other for other in self.squads if other.lead.id in engaged and other.living]
        return sorted(enemies, key=lambda enemy: all(unit.id != wanted for unit in enemy.units))

    @property
    def duellists(self) -> list[Figure]:
        return [figure for squad in self.squads for figure in squad.figures if figure.has("duelling")]

    def _rivals(self, challenger: Figure) -> list[Figure]:
        enemies = self.enemies_of(self.squad_of(challenger))
        return [
            figure
            for enemy in enemies
            for figure in enemy.living
            if figure.is_character and can_strike(figure)
        ]

    def _check_duel(self) -> None:
        play, challenger = self.play, self.challenger
        if challenger is None:
            if self.rival is not None:
                raise Impossible("no_challenger", "A duel needs a challenger.")
            return
        if self.duellists:
            raise Impossible("one_duel", "There is already a duel in this combat.")
        play.forbid(not challenger.is_character, "not_a_character", f"{challenger.name} is not a character.")
        if self.rival not in (None, REFUSE):
            rival = play.living_figure(self.rival or "", self.enemies_of(self.squad_of(challenger)))
            play.forbid(not rival.is_character, "not_a_character", f"{rival.name} is not a character.")
        elif not self._rivals(challenger):
            raise Impossible("no_rival", "The other side has no character in this combat to challenge.")

    def _check_sweeps(self) -> None:
        for figure, (sweeps, contact) in self.sweeps.items():
            squad = self.squad_of(figure)
            this_round = self.round_now(squad)
            attacks = attacks_of(figure, weapon_in_hand(figure, this_round.weapons), this_round)
            most = (attacks.plus + attacks.dice) // ATTACKS_PER_SWEEP
            if figure in contact:
                raise Impossible("wrong_model", f"{figure.name} is not in base contact with itself.")
            self.play.forbid(not may_sweep(figure), "cannot_sweep", f"{figure.name} cannot Sweep.")
            message = f"A sweep costs {ATTACKS_PER_SWEEP} attacks, and {figure.name} has {attacks}."
            self.play.forbid(sweeps > most, "too_many_sweeps", message)
            in_duel = figure.has("duelling") or figure is self.challenger or model_id(figure) == self.rival
            self.play.forbid(in_duel, "sweep_in_duel", f"{figure.name} cannot Sweep in a duel.")

    def ask_who_is_nearest(self) -> None:
        """Puts the opponent's models in their player's order. The action's own player gives it in orders."""
        play = self.play
        if play.rulebook.has(Fix.ORDER_IN_A_FIGHT):
            for position, squad in enumerate(self.squads):
                asks = not play.seat.runs_unit(squad.lead) and play.standing(squad).order == "ask"
                if asks and not self.orders_of(squad).order:
                    self.squads[position] = play.as_defender_orders(squad)

    def settle_challenge(self) -> None:
        play, challenger = self.play, self.challenger
        if challenger is None:
            return
        rivals, answer = self._rivals(challenger), self.rival
        if answer is None:
            challenged = self.squad_of(rivals[0])
            options = {model_id(figure): label_of(figure) for figure in rivals} | {REFUSE: "Refuse"}
            default = REFUSE if play.standing(challenged).duel == "refuse" else model_id(rivals[0])
            (answer,) = play.pick(
                "duel", challenged, f"{challenger.name} calls for a duel. Who accepts?", options, default
            )
        if answer == REFUSE:
            self.shirker = rivals[0]
            if len(rivals) > 1:
                options = {model_id(figure): label_of(figure) for figure in rivals}
                text = "The duel is refused. Which character may not strike?"
                (named,) = play.pick("shirker", self.squad_of(challenger), text, options, model_id(rivals[0]))
                self.shirker = play.figure(named)
            if play.rulebook.has(Fix.REFUSED_DUEL):
                self.shirker.gain("refused_duel", play.clock.end_of_turn)
            text = f"{self.shirker.name} refuses the duel, and cannot strike"
            play.referee.tell("refused_duel", self.shirker.unit, text, model_id(self.shirker))
            return
        rival = play.figure(answer)
        for duellist in (challenger, rival):
            duellist.gain("duelling")
        if self.rival is None:
            self.sweeps.pop(rival, None)
        play.referee.tell(
            "duelled",
            challenger.unit,
            f"{challenger.name} duels {rival.name}",
            model_id(challenger),
            model_id(rival),
        )
