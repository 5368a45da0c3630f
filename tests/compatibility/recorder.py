"""Plays a battle between two seats with no database, and writes its export as the server would."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from campaigns.ledger import seeds
from campaigns.ledger.chain import GENESIS, digest, note_digest
from campaigns.ledger.codec import line_of
from campaigns.ledger.header import FORMAT, Header, NoteText, SeatName
from campaigns.ledger.replay import BATTLE
from rules.attack.questions import NeedRoll
from rules.battle.commands import read_command
from rules.battle.decide import decide
from rules.battle.events import AttackResolved, Decided, SeedCommitted, SeedRevealed
from rules.battle.evolve import evolve
from rules.battle.opening import open_battle
from rules.errors import BadInput, Refusal
from rules.reading import read_army, read_ruleset
from rules.rulebook import Rulebook
from tests.compatibility.scenarios.script import do
from tests.support.game import BOTH, FIRST, ORGANIZER, SECOND
from tests.support.random_play import random_command

SEATS = {"a": FIRST, "b": SECOND, "both": BOTH, "organizer": ORGANIZER}
AT = "2000-01-01T00:00:00Z"
SEEDS_TRIED = 300


class Astray(Exception):
    """A step did not come out as its scenario wants."""


class Recorder:
    def __init__(self, scenario, seed):
        """The same `seed` gives the same log, to the byte."""
        self.stream, self.chance = digest(seed.encode())[:16], Random(seed)
        self.lines, self.events, self.history, self.notes = [], [], [None], {}
        self.secret = None
        armies = tuple(read_army({"name": "Army", "units": units}) for units in scenario[:2])
        rulebook = Rulebook.of(read_ruleset(scenario.ruleset or {}))
        opened = open_battle(armies, rulebook, scenario.dice, mission=scenario.mission)
        self._append(replace(opened, stream=self.stream))
        self._tend_seed()

    @property
    def battle(self):
        return self.history[-1]

    @property
    def playing(self):
        return self.battle.board.outcome.status == "playing"

    @property
    def head(self):
        return digest(self.lines[-1]) if self.lines else GENESIS

    def _append(self, event):
        event, line = BATTLE.codec.seal(event, seq=len(self.lines) + 1, prev=self.head, at=AT)
        self.history.append(evolve(self.battle, event))
        self.events.append(event)
        self.lines.append(line)

    def _tend_seed(self):
        if self.playing and not self.secret:
            self.secret = self.chance.randbytes(32).hex()
            self._append(SeedCommitted(hash=seeds.commitment(self.secret)))
        elif self.secret and not self.playing:
            self._append(SeedRevealed(seed=self.secret))
            self.secret = None

    def send(self, data, by):
        command, notes = read_command(data), {}
        for field in ("override", "note"):
            if text := getattr(command, field):
                salt = self.chance.randbytes(16).hex()
                notes[hashed := note_digest(salt, text)] = NoteText(salt, text)
                command = replace(command, **{field: hashed})
        event = self._decide(self.battle, command, SEATS[by])
        self.notes |= notes
        self._append(event)
        self._tend_seed()

    def _decide(self, battle, command, seat):
        return decide(
            battle,
            command,
            seat,
            dice=lambda number: seeds.die(self.secret, (), number),
            before=lambda seq: self.history[seq - 1],
        )

    def take(self, step):
        command, first = step.command | self._referred_to(step.command), len(self.events)
        acting = command.get("attacker") or command.get("unit") or "ab"[self.battle.board.clock.side]
        self.send(command, step.by or acting[0])
        while (pending := self.battle.progress.pending) and not step.waits and command["kind"] != "cancel":
            entry = (step.answers or {}).get(pending.question.step) or self._entry(pending.question, step)
            self.send({"kind": "answer", "entries": [entry]}, "ab"[pending.question.side])
        seen = {sign for event in self.events[first:] for sign in _signs(event)}
        unwanted = {"halted", "consent_requested", *step.hides} - set(step.shows)
        if not set(step.shows) <= seen or unwanted & seen:
            raise Astray(f"it gave {sorted(seen)}")

    def _referred_to(self, command):
        """The event numbers that a scenario cannot know."""
        now = self.battle.progress
        if command.get("corrects") == "latest":
            return {"corrects": max(one.seq for one in self.events if isinstance(one, AttackResolved))}
        if command["kind"] == "consent":
            return {"request": now.requests[-1].seq}
        if command["kind"] in ("undo", "cancel"):
            return {"action": now.pending.began if now.pending else now.standing.seq}
        return {}

    def _entry(self, question, step):
        if not isinstance(question, NeedRoll):
            return {"pick": list(question.default)} if question.options else {"count": question.default_count}
        faces = [self.chance.randint(question.lowest, 6) for _ in range(question.dice)]
        if not (step.counts and question.counted):
            return {"faces": faces}
        if question.counted == "test":
            return {"count": int(sum(faces) <= 7)}
        told = {"sixes": faces.count(6), "ones": faces.count(1)}
        return {"count": sum(face >= 4 for face in faces)} | {face: told[face] for face in question.also}

    def decided_again(self):
        """Yields each event that a command gave, with the one that the command gives now."""
        for battle, event in zip(self.history, self.events, strict=False):
            if isinstance(event, Decided):
                yield event, self._decide(battle, event.command, event.seat)

    def export(self, army="Red"):
        """Returns the log, once the battle has ended so that its dice can be checked."""
        while self.battle.progress.pending:
            self.take(do("cancel", by="organizer"))
        if self.playing:
            self.take(do("finish", by="organizer"))
        header = Header(
            format=FORMAT,
            stream=self.stream,
            events=len(self.lines),
            head=self.head,
            seats=(SeatName(FIRST.id, 0, "red", army), SeatName(SECOND.id, 1, "blue", "Blue")),
            notes=self.notes,
        )
        return b"".join(line + b"\n" for line in (line_of(header), *self.lines))


def _signs(event):
    yield event.type
    for line in getattr(event, "working", ()):
        yield from filter(None, (line.step, line.happened))
    yield from (breach.rule for breach in getattr(event, "breaches", ()))


def scripted(scenario, name):
    """With the first seed under which every step is lawful, and comes out as the scenario wants."""
    furthest = (0, "")
    for attempt in range(SEEDS_TRIED):
        recorder = Recorder(scenario, f"{name} {attempt}")
        for number, step in enumerate(scenario.steps, 1):
            try:
                recorder.take(step)
            except (Astray, BadInput, Refusal) as error:
                furthest = max(furthest, (number, f"{step.command}: {error}"))
                break
        else:
            return recorder.export()
    raise Astray(f"No seed takes {name} past step {furthest[0]}, {furthest[1]}")


def at_random(scenario, name, tries):
    """Many of the commands are refused, which logs nothing."""
    recorder, chance = Recorder(scenario, name), Random(name)
    for _ in range(tries):
        side = recorder.battle.board.clock.side if chance.random() < 0.7 else chance.randrange(2)
        with suppress(BadInput, Refusal):
            if (command := random_command(chance, recorder.battle))["kind"] not in ("finish", "abandon"):
                recorder.send(command, "ab"[side])
    return recorder.export()
