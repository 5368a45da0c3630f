"""Every change to how battles and campaigns play, by the revision that brought it.

A log pins its revision in its first event, and is played and audited under it for ever. So code that changes
what `decide` gives asks `rulebook.has(Fix.NAME)`, and keeps the old play for when the answer is no.
"""

from enum import Enum

REVISION = 2
"""The latest, which new battles and campaigns pin."""


class Fix(Enum):
    """Each value is the revision that brought the fix, and what it changes."""

    # Whose decision it is
    FLAGS = 2, "What one side settles for the other is flagged, and a one-sided act can be undone alone."
    CHANCES_STAY_OPEN = 2, "An early fight bars no charge, and ending the turn does not deny Hit & Run."
    ORDER_IN_A_FIGHT = 2, "A player who wants to be asked who dies first is asked in the other's fight too."
    PURSUIT_AFTER_A_TEST = 2, "A unit that flees a combat on a test that its player called for is pursued."
    ADJUSTED_WRECKS = 2, "The passengers of a transport that is adjusted to nothing get out as from a wreck."

    # What the dice could have shown, and one result however a game is entered
    COUNTS_ARE_OF_DICE = (
        2,
        "A count of saves covers only the dice rolled. Players are asked if it is unclear.",
    )
    LOSSES_WITHIN_REACH = 2, "Losses entered without dice cannot be more than the best dice could cause."
    ENTERED_HULL_SCORE = 2, "Vehicle damage entered without dice scores 1 a glance and 2 a penetration."
    CORRECTIONS_FOLLOW = 2, "A correction updates the losses for Morale, and puts passengers back aboard."
    STRIKE_IN_ORDER = 2, "A strike counts as a charge and as part of a fight, in Initiative order."

    # Rulings of the base game
    REGROUPING = 2, 'A unit that regroups moves 3", snap fires and does not charge, unless it Knows No Fear.'
    NO_PINNING_IN_FLIGHT = 2, "A unit that is falling back cannot be pinned."
    CHARGE_WHAT_WAS_SHOT = 2, "A unit that shot may charge only what it shot at."
    WRECKED_PASSENGERS = 2, "Passengers wrecked in the enemy's turn cannot charge in their own next turn."
    ALREADY_LOCKED = 2, "A unit that is charged while locked gains neither Hatred nor Counter-attack."
    REFUSED_DUEL = 2, "A character who refuses a duel lends no Leadership."
    MELEE_GRENADES = 2, "Any grenade strikes one plain blow in melee, at vehicles and monsters only."
    DAMAGED_DRIVE = 2, "A damaged drive bars Run and Flat Out, and cuts a walker's charge to a third."
    ARTILLERY_STANDS = 2, "Artillery guns fire neither after moving nor in Overwatch."
    ZOOMING_SPEED = 2, 'A zooming flyer counts as having moved at least 18".'
    RESERVES_ARE_ROLLED = 2, "Reserves that were not rolled for are rolled when the Movement phase ends."
    EMPTY_TABLE = 2, "A side with nothing on the table at the end of a game turn loses."
    ONE_PURSUIT_ROLL = 2, "A pursuer rolls once, however many units flee."
    DROP_PODS = 2, "Drop Pods come by Deep Strike, half of them in the first turn, and then stay put."
    SCATTER_DIRECTION = 2, "The server's scatter has a direction, and a crashing flyer scatters too."

    # Special rules. Those that a revision adds are the files in its folder of rules/special/.
    NAMES_AS_LISTED = 2, "A rule's name is read with its count, its brackets, or another name joined to it."
    RULES_IN_THE_WORKING = 2, "The working names each special rule that changed a number."
    HANDS_FULL = (
        2,
        "A model that is Two-handed itself, as with a shield, gains no Attack for a second weapon.",
    )
    PSYCHIC_POWERS = 2, "Psykers cast their powers, and a witchfire is not fired as a gun."

    # Campaigns
    PLAYED_GAMES_COUNT = 2, "A battle's losses, score, kills and supply count however its game is settled."
    LATE_RECOVERY = 2, "An army that is in a battle when a round closes rolls to recover once it is settled."
    GAMES_FOLLOW_BATTLES = 2, "Abandoning a battle frees its game, and undoing Finish takes back its report."
    CHALLENGES_AWAIT = 2, "A challenge binds its rival only once they accept it or play."
    STAKES_RETURN = 2, "A stake can be taken back."
    CONCESSIONS_KEPT = 2, "A campaign records that a battle was conceded."

    # The record
    STREAM_IN_CHAIN = 2, "A log's first event holds the log's id, so that a header cannot rename it."
    BLAST_KILLS = 2, "The kills of an explosion or a crash go to the unit that destroyed the vehicle."

    def __init__(self, revision: int, change: str) -> None:
        self.revision = revision
        self.change = change


CAMPAIGN_FIXES = (
    Fix.PLAYED_GAMES_COUNT,
    Fix.LATE_RECOVERY,
    Fix.GAMES_FOLLOW_BATTLES,
    Fix.CHALLENGES_AWAIT,
    Fix.STAKES_RETURN,
)
"""Those that a running campaign gets only by taking up their revision."""
