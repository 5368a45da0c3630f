"""What one player can settle for the other, and the ways of entering and mending a game."""

from rules.revisions import Fix
from tests.compatibility.scenarios.script import (
    AGREED,
    NEXT_TURN,
    Scenario,
    anyway,
    asked,
    charge,
    choices,
    do,
    faces,
    fight,
    flees,
    led,
    lost,
    move,
    shoot,
    strike,
    transport,
    veterans,
)
from tests.support.game import (
    BOLTGUN,
    LASCANNON,
    MELTAGUN,
    blade,
    guardsmen,
    gun,
    marines,
    vehicle,
    walker,
)

_ASK = dict.fromkeys(("go_to_ground", "jink", "overwatch", "look_out", "order", "ram", "duel"), "ask")
_YES = {step: {"pick": ["yes"]} for step in ("go_to_ground", "jink", "overwatch", "look_out")}
_BIKES = veterans(type="bike")
_TARGETS = [led(), _BIKES, veterans(), led(), marines()]
_ATTACKERS = [veterans(), veterans(), veterans(), led(), vehicle()]


def _every_choice(**how):
    return [
        do("ram", attacker="a5", target="b5", distance=6, **how),
        shoot(**how),
        shoot("a2", "b2", **how),
        charge("a3", "b3", **how),
        charge("a4", "b4", **how),
        fight("a4", challenger="a4.0", **how),
    ]


def _counted(**counts):
    return {"dice": "typed", "answers": {step: {"count": count} for step, count in counts.items()}}


DECIDING = {
    Fix.ORDER_IN_A_FIGHT: Scenario(
        _ATTACKERS,
        _TARGETS,
        [choices(1, **_ASK), *_every_choice(answers=_YES)],
    ),
    "standing choices": Scenario(
        _ATTACKERS,
        _TARGETS,
        [
            choices(
                1,
                go_to_ground="yes",
                jink="yes",
                overwatch="no",
                look_out="yes",
                ram="neither",
                duel="refuse",
            ),
            *_every_choice(hides="action_paused"),
        ],
    ),
    "ask false overrides a standing ask": Scenario(
        _ATTACKERS, _TARGETS, [choices(1, **_ASK), *map(anyway, _every_choice(ask=False))]
    ),
    "the attacker takes the default of an open question": Scenario(
        [veterans()],
        [_BIKES],
        [shoot(waits=True, shows="action_paused"), do("answer", by="a", entries=[{"auto": True}])],
    ),
    Fix.FLAGS: Scenario(
        [guardsmen(1), veterans(), veterans(), veterans(), veterans(), veterans()],
        [marines(10), led(), veterans(), _BIKES, marines(10)],
        [
            choices(1, look_out="yes", jink="no"),
            shoot(gone_to_ground=True, shows="went_to_ground"),
            shoot("a2", "b2", order=["b2.0"], look_out=False, hides="look_out"),
            shoot("a4", "b4", jink=True, shows="jinked"),
            shoot("a5", "b5", entries=[{"step": "go_to_ground", "pick": ["yes"]}], shows="went_to_ground"),
            choices(1, jink="ask", go_to_ground="yes"),
            shoot("a6", "b2", jink=False, gone_to_ground=False, override=AGREED, shows="their_choice"),
            charge("a3", "b3", overwatch=False, hides="fired_overwatch"),
        ],
    ),
    "orders for the enemy in a fight": Scenario(
        [veterans()] * 4,
        [veterans(), veterans(blade("Axe", "+2", 5), blade("Knife")), veterans(rules=["Sweep"], a=3)],
        [
            *(charge(f"a{n}", f"b{min(n, 3)}") for n in (1, 2, 3, 4)),
            fight(orders=[{"unit": "b1", "fighters": 0, "order": ["b1.4"], "look_out": False}]),
            fight("a2", orders=[{"unit": "b2", "weapons": ["Knife"]}]),
            fight(
                "a3",
                orders=[{"unit": "b3", "target": "a4"}],
                sweeps=[{"model": "b3.0", "contact": ["b3.1", "b3.2"]}],
            ),
        ],
    ),
    "the rammer picks the answer and the weapon": Scenario(
        [vehicle(), vehicle()],
        [marines(5, MELTAGUN, BOLTGUN)],
        [
            do(
                "ram",
                attacker="a1",
                path=[{"unit": "b1", "distance": 4, "weapon": "Boltgun"}],
                answers={"ram": {"pick": ["death_or_glory"]}},
                shows="tried_death_or_glory",
            ),
            choices(1, ram="death_or_glory"),
            do(
                "ram",
                attacker="a2",
                path=[{"unit": "b1", "distance": 4, "response": "neither"}],
                hides="dodge",
            ),
        ],
    ),
    "the attacker names an explosion's victims": Scenario(
        [veterans(LASCANNON)] * 2,
        [vehicle(), vehicle(), guardsmen()],
        [
            shoot(results=[7], entries=[{"step": "explosion", "pick": ["b3"]}], hides="action_paused"),
            shoot("a2", "b2", results=[8], ask=False, hides="action_paused"),
        ],
    ),
    "catching up skips the opponent's turn": Scenario(
        [marines(10)],
        [marines(10)],
        [
            do("catch_up", turns=2, losses=lost(a1=1), shows="turn_advanced"),
            do("undo", by="b", shows="action_undone"),
            NEXT_TURN,
            do("catch_up", by="a", shows="turn_advanced"),
            *asked(do("catch_up", by="a", losses=lost(b1=3)), of="b"),
        ],
    ),
    "one player finishes with any score": Scenario(
        [marines()],
        [marines()],
        [
            do("score", by="a", side=1, points=5),
            do("score", by="b", side=1, points=-1),
            do("finish", by="b", points=[0, 99], shows="battle_ended"),
            do("undo", by="a", shows="action_undone"),
            do("finish", by="b", conceded_by=1, shows="battle_ended"),
            *asked(do("adjust", unit="a1", models_left=2), of="b"),
        ],
    ),
    "one player abandons": Scenario(
        [marines()],
        [marines()],
        [
            shoot(),
            do("abandon", by="b", shows="battle_ended"),
            do("undo", by="a", shows="action_undone"),
            do("abandon", by="a"),
            do("undo", by="organizer", shows="action_undone"),
            do("abandon", by="b"),
        ],
    ),
    Fix.CHANCES_STAY_OPEN: Scenario(
        [veterans()] * 2,
        [veterans()],
        [charge(), fight("b1"), charge("a2")],
    ),
    "the turn ends before hit and run": Scenario(
        [veterans()],
        [veterans(rules=["Hit & Run"])],
        [
            charge(),
            fight(),
            NEXT_TURN,
            do("hit_and_run", unit="b1"),
        ],
    ),
    Fix.PURSUIT_AFTER_A_TEST: Scenario(
        [veterans()],
        [marines(10)],
        [
            charge(),
            do("test", unit="b1", test="morale", hides="fell_back"),
            do("test", unit="b1", test="morale", shows="pursuit"),
            NEXT_TURN,
        ],
    ),
    Fix.ADJUSTED_WRECKS: Scenario(
        [veterans(), transport()],
        [veterans()],
        [
            do("deploy", unit="a1", transport="a2"),
            move("a2", 12),
            do("adjust", unit="a2", models_left=0, shows="unit_adjusted"),
            anyway(charge()),
        ],
    ),
    "undoing and cancelling": Scenario(
        [veterans()],
        [veterans()],
        [
            move("a1", 6),
            do("undo", shows="action_undone"),
            shoot(dice="typed", waits=True),
            do("cancel", shows="action_cancelled"),
            shoot(dice="typed", waits=True, entries=[{"step": "hit", "count": 6}]),
            *asked(do("cancel"), of="b"),
            shoot(note="Through the window."),
            *asked(do("undo"), of="organizer"),
            do("note", by="b", note="It was shut.", about=3),
        ],
    ),
}

_SKIRMISH = [shoot, lambda **how: shoot("a2", "b2", **how), charge, fight]
_ARMIES = ([veterans(gun(type="Assault 2", rules=["Rending"])), veterans(LASCANNON)], [led(), vehicle()])
_WALKERS = [walker(blade(s="x2", pen=5), hp=4), veterans(blade("Fist", "x2", 5))]

ENTERING = {
    "server dice": Scenario(*_ARMIES, [step() for step in _SKIRMISH]),
    "typed faces": Scenario(*_ARMIES, [step() for step in _SKIRMISH], dice="typed"),
    "typed counts": Scenario(*_ARMIES, [step(counts=True) for step in _SKIRMISH], dice="typed"),
    "dice entered for a roll that never comes": Scenario(
        [veterans()], [veterans()], [shoot(entries=[faces("pinning", 1, 1)], shows="halted")]
    ),
    Fix.COUNTS_ARE_OF_DICE: Scenario(
        [marines(5), marines(5), marines(5)],
        [guardsmen(), guardsmen(), guardsmen()],
        [
            shoot(**_counted(hit=8, wound=6, save=0)),
            shoot(
                "a2",
                "b2",
                entries=[{"step": s, "count": n} for s, n in (("hit", 8), ("wound", 6), ("save", 0))],
            ),
            shoot("a3", "b3", **_counted(hit=8, wound=6, save=2)),
        ],
    ),
    Fix.LOSSES_WITHIN_REACH: Scenario(
        [guardsmen(1)] * 5,
        [vehicle(front=14, side=14, rear=14, hp=4, count=3), marines(10, av=8), veterans(t=10)],
        [
            anyway(shoot(casualties=1)),
            anyway(shoot("a2", wounds=2, results=[4, 6])),
            anyway(shoot("a3", "b3", casualties=2, wounds=4)),
            charge("a4", "b2", succeeded=True, overwatch=False),
            anyway(fight("a4", losses=lost(b2=10))),
            anyway(strike("a5", "b3", charged=True, casualties=2)),
        ],
    ),
    Fix.STRIKE_IN_ORDER: Scenario(
        [veterans(i=1), veterans(type="jump_infantry"), veterans(blade(), blade("Axe", "+1", 4))],
        [veterans(i=6)] * 3,
        [
            charge(),
            strike("b1", "a1", dice="typed", counts=True),
            strike(),
            fight(),
            charge("a2", "b2"),
            anyway(strike("b2", "a2", wounds=2)),
            anyway(strike("a2", "b2", dice="typed")),
            fight("a2"),
            strike("a3", "b3", weapons=[{"name": "Axe"}], override=AGREED, shows="not_in_combat"),
            fight("b3"),
            NEXT_TURN,
            strike("b1", "a1"),
            strike(order=["b1.4"], look_out=False),
            fight(),
        ],
    ),
    "a strike that charges": Scenario(
        [veterans(), veterans(type="jump_infantry"), veterans(), veterans(s=8)],
        [veterans(), marines(10, w=3), vehicle()],
        [
            flees("b2"),
            strike(charged=True, shows="fired_overwatch"),
            fight(),
            anyway(strike("a3", charged=True)),
            strike("a2", "b2", charged=True, shows="regroup", hides="cut_down"),
            fight("a2"),
            strike("a4", "b3", charged=True, facing="side"),
        ],
    ),
    "a striker that dies keeps its score": Scenario(
        [marines(1, a=5), marines(5)],
        [marines(10)],
        [
            charge(overwatch=False),
            charge("a2", overwatch=False),
            strike(casualties=5),
            strike("b1", "a1", casualties=1),
            fight("a2", losses=lost(a2=0), shows="lost_combat"),
        ],
    ),
    Fix.ENTERED_HULL_SCORE: Scenario(
        _WALKERS * 2,
        _WALKERS[::-1] * 2,
        [
            *(charge(f"a{n}", f"b{n}") for n in (1, 2, 3, 4)),
            fight(losses=[{"unit": "a1", "wounds": 1, "results": [1, 3, 4]}, *lost(b1=1)]),
            anyway(fight("a2", losses=lost(b2=1))),
            fight("a3", shows="damage"),
            strike("a4", "b4", results=[1, 3]),
            fight("a4", losses=[]),
        ],
    ),
    Fix.CORRECTIONS_FOLLOW: Scenario(
        [veterans()] * 2,
        [marines(10)] * 2,
        [
            shoot(casualties=4),
            *asked(do("adjust", unit="b1", models_left=10, corrects="latest"), of="a"),
            do("next_phase", hides="morale"),
            NEXT_TURN,
            NEXT_TURN,
            shoot("a2", "b2", casualties=1),
            *asked(do("adjust", by="a", unit="b2", models_left=7, corrects="latest"), of="b"),
            do("next_phase", shows="morale"),
        ],
    ),
    "a correction puts passengers back aboard": Scenario(
        [veterans(LASCANNON)] * 2,
        [transport(), marines()],
        [
            do("deploy", unit="b2", transport="b1"),
            shoot(casualties=1, shows="got_out"),
            do("adjust", by="organizer", unit="b1", wounds=[3], corrects="latest", shows="back_aboard"),
        ],
    ),
    Fix.BLAST_KILLS: Scenario(
        [veterans(LASCANNON)] * 3,
        [
            transport(),
            marines(),
            vehicle(front=5, side=5, rear=5, hp=1),
            guardsmen(),
            vehicle(),
            vehicle(type="flyer"),
        ],
        [
            do("deploy", unit="b2", transport="b1"),
            shoot(
                results=[8],
                answers={"explosion": {"pick": ["b4"]}, "explosion_outer": {"pick": ["a2", "b3"]}},
                shows="radius damage got_out",
            ),
            shoot("a2", "b5", shows="radius"),
            shoot(
                "a3", "b6", results=[4], entries=[faces("crash", 1)], answers={"explosion": {"pick": ["a1"]}}
            ),
            NEXT_TURN,
        ],
    ),
}
