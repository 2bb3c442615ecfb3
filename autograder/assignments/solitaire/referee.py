"""Play the games that each rule needs, and give a verdict on each rule."""

import contextlib
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import count, cycle

from autograder.api import Failure, Student

from . import clues, luck
from .findings import CARDS, MISCOUNTED, MOVES, SLOTS, Fault, Findings, Rule
from .racks import drops, spaced
from .refusals import ILLEGAL, refuse
from .steering import MOST_TURNS, pick_up, play, safe_slot, steer
from .table import Table

SEED = 1  # any other gives other games, and the same score to a correct program
DEALS = 4
REDEALS = 12
TRIES = 8
STALLED = "Cards never come"
LONG_TURNS = 510
ALWAYS = 10  # turns with one face-up card, which is too unlikely to be luck
SHORT_GAMES = 40
MOST_SLIPS = 6


class Referee:
    """Making one plays all the games. Later ones step round the faults that earlier ones found."""

    def __init__(self, student: Student, answers_asides: bool) -> None:
        self.student, self.findings = student, Findings(answers_asides)
        self.out_of_time = False
        self.seeds, self.dice = count(SEED * 10_000), random.Random(SEED)
        self.tables: dict[Rule, Table] = {}  # the last game played for each rule
        self.dealt: list[int] = []  # the last game's first rack
        self.watch: luck.Watch | None = None
        self.no_game: Fault | None = None  # why no more games are started
        for move in MOVES:
            self._check(move, self._every_slot, move)
        self._check(Rule.DEAL, self._deals)
        self._check(Rule.QUIT, self._quit, [])
        self._check(Rule.QUIT, self._quit, [1, 2, 4])
        slots = list(SLOTS[: len(self.dealt)] or SLOTS)
        for slot in slots[:-1]:
            groups = [*slots[: slot - 1], slot + 1, slot, *slots[slot + 1 :]]
            self._check(Rule.NEAR_WIN, self._reach, groups, None)
        self._check(Rule.NEAR_WIN, self._reach, slots[::-1], None)
        for move in [move for move in MOVES[:2] if move in self.findings.moves] or [Rule.TAKE]:
            self._check(Rule.WIN, self._reach, slots, move)
        self._check(Rule.LONG, self._long_game)
        if Rule.LONG in self.findings.blocked:
            self._check(Rule.RESHUFFLE, self._short_games)
        self._check(Rule.RESHUFFLE, self._first_turns)
        for rule in ILLEGAL:
            self._check(rule, self._illegal_values)
        self._check_openings()
        self._check_face_up_changes()
        if miscounted := self.findings.slips.get(MISCOUNTED):  # a card may be out of sight
            self.findings.put_down_to(miscounted, [*MOVES, Rule.WIN])
        self._settle_the_rest()
        self._add_slips()

    def fault_under(self, rule: Rule) -> Fault | None:
        broken = self.findings.broken
        fault = broken.get(rule) or self.findings.blocked.get(rule)
        if fault and fault.mistake == STALLED:
            causes = [Rule.DEAL, Rule.RESHUFFLE, Rule.DOUBLES, Rule.RANGE]
            return next((broken[cause] for cause in causes if cause in broken), fault)
        return fault

    def _check(self, rule: Rule, game: Callable[..., None], *args: object) -> None:
        if rule in self.findings.failed:
            return
        for tries in range(1, TRIES + 1):
            try:
                return game(self._deal(rule), *args)
            except Fault as fault:
                # Running out of cards, or a false win, may well not happen after another deal.
                by_chance = fault.rule in (Rule.RESHUFFLE, Rule.NEAR_WIN) and fault.rule is not rule
                if tries == TRIES or not by_chance or fault.mistake == STALLED:
                    self.findings.blocked.setdefault(rule, fault)
                    return
            except Failure as late:  # the total time limit
                self.no_game = Fault(rule, late.mistake, late.message)
                self.findings.blocked[rule], self.out_of_time = self.no_game, True
                return

    def _deal(self, aim: Rule) -> Table:
        """A new game, waiting at a turn's first question with a rack that is not in order."""
        if self.no_game:
            raise self.no_game
        for _ in range(REDEALS):
            table = self.tables[aim] = Table(self.student, next(self.seeds), self.findings, aim)
            if not table.over_at_once():
                table.begin()
                self.dealt = table.rack
                if not drops(table.rack):
                    play(table, Rule.TAKE, 1)
                return table
        message = f"{REDEALS} games in a row were over before the first question. "
        rack = table.screen.read("Rack")
        if rack and not drops(rack.numbers):
            message += "The last rack was dealt in order. Deal the cards of a shuffled deck in the "
            message += "order in which they come."
            fault = Fault(Rule.DEAL, "Rack dealt in order", message, rack.line)
        else:
            message += "A game goes on until the player quits or the rack is in order."
            fault = Fault(Rule.NEAR_WIN, "Game ends too soon", message)
        self.no_game = table.blame.record(fault)
        raise self.no_game

    def _need(self, *moves: Rule) -> list[Rule]:
        """Those of these moves that work. Without any, the game can't be played."""
        if working := [move for move in moves if move in self.findings.moves]:
            return working
        raise self.findings.broken.get(moves[0]) or self.findings.blocked[moves[0]]

    def _every_slot(self, table: Table, move: Rule) -> None:
        slots = [5, 1, 10, 2, 9, 3, 8, 4, 7, 6]
        for slot in slots[:4] if move is Rule.DISCARD else slots:
            play(table, move, slot)

    def _deals(self, table: Table) -> None:
        racks = [self.dealt]
        while len(racks) < DEALS:
            table = self._deal(Rule.DEAL)
            racks.append(self.dealt)
        orders = {tuple(map(rack.index, sorted(rack))) for rack in racks}
        if len({frozenset(rack) for rack in racks}) == 1 or len(orders) == 1:
            lines = [f"The program was started {DEALS} times, and dealt these racks:"]
            lines += [f"  {spaced(rack)}" for rack in racks]
            if not (seed := clues.fixed_seed(self.student.tree)):
                lines.append("Each game needs other cards in another order, from a shuffled deck.")
            table.blame.record(Fault(Rule.DEAL, "Same deal every game", "\n".join(lines), "", seed))

    def _quit(self, table: Table, times: list[int]) -> None:
        for move, turns in zip(MOVES, times, strict=False):
            for _ in range(turns if move in self.findings.moves else 0):
                play(table, move, self.dice.choice(SLOTS))
        table.quit()

    def _reach(self, table: Table, groups: list[int], finish: Rule | None) -> None:
        self._need(Rule.TAKE, Rule.SWAP)
        if len(table.rack) != len(groups):  # no legal move reaches an eleventh card
            raise self.findings.slips[MISCOUNTED]
        if not steer(table, groups, finish):
            message = f"In {MOST_TURNS} turns, the cards needed to build a rack never came up."
            raise table.blame.described(Fault(table.blame.aim, STALLED, f"{message}\n{luck.HOW}"))

    def _long_game(self, table: Table) -> None:
        moves, self.watch = self._need(*MOVES), luck.Watch(table)
        turns = max(LONG_TURNS, clues.turn_limit(self.student.tree) + 3)
        while table.turns < turns or (moves := self.watch.awaited):
            self._watched_turns(self.watch, moves)
            if self.student.seconds_left < self.student.limits.total_seconds / 2:
                turns = LONG_TURNS  # the search for a limit must not cost a slow program points
        if Rule.QUIT not in self.findings.broken:
            with contextlib.suppress(Fault):  # which is recorded, under its own rule
                table.quit()

    def _watched_turns(self, watch: luck.Watch, moves: list[Rule]) -> None:
        for move in self.dice.sample(moves, len(moves)):
            play(watch.table, move, self.dice.choice(SLOTS))
            watch.after_turn()

    def _short_games(self, table: Table) -> None:
        """If the long game broke off, see the rest of what it was waiting for in new games."""
        fault, watch = self.findings.blocked[Rule.LONG], self.watch
        if not watch or fault.rule not in (Rule.LONG, Rule.NEAR_WIN):
            raise fault
        watch.table, table.blame.aim = table, Rule.LONG
        for _ in range(SHORT_GAMES):
            with contextlib.suppress(Fault):
                while watch.ways and watch.awaited:
                    self._watched_turns(watch, self.findings.moves)
                return
            watch.table = self._deal(Rule.LONG)
        raise fault

    def _first_turns(self, table: Table) -> None:
        """Catches a reshuffle that waits for some turns, or for the deck to run low."""
        if Rule.DEAL in self.findings.broken:
            return  # every game would go the same way
        draws = [move for move in (Rule.DISCARD, Rule.SWAP) if move in self.findings.moves]
        chance, games = 1.0, 0
        while draws:
            play(table, draws[0], 5)
            table.draw()
            if {table.face_up, table.held} & set(table.pile.values()):
                return
            chance, games = chance * luck.NEITHER, games + 1
            if chance < luck.UNLUCKY:
                message = f"In {games} games, no card discarded in the first turn ever came up in "
                message += f"the second. With a true shuffle, it does in 1 game of 8.\n{luck.HOW}"
                raise table.blame.record(Fault(Rule.RESHUFFLE, "Reshuffle comes late", message))
            table = self._deal(Rule.RESHUFFLE)

    def _illegal_values(self, table: Table) -> None:
        """Each value before each kind of answer, then all of them in a row, in short games."""
        rule = table.blame.aim
        kinds = {Rule.BAD_CHOICE: MOVES, Rule.BAD_TAKE: MOVES[:1], Rule.BAD_DRAW: MOVES[1:]}
        moves = self._need(*kinds[rule])
        slots = cycle(SLOTS[2:])  # these would be illegal at the first question
        for move in moves:
            table = table if move is moves[0] else self._deal(rule)
            play(table, move, 5)  # the first screen may hold the rules, which are no question
            # A program that has dealt an eleventh card may well have a slot for it.
            illegal = [v for v in ILLEGAL[rule] if not len(SLOTS) < v <= len(table.rack)]
            for values in [*([value] for value in illegal), illegal]:
                if rule is not Rule.BAD_CHOICE:
                    pick_up(table, move)
                refuse(table, values)
                if rule is Rule.BAD_CHOICE:
                    pick_up(table, move)
                table.place(0 if move is Rule.DISCARD else safe_slot(table, next(slots)))
            if Rule.QUIT not in self.findings.broken:
                if rule is Rule.BAD_CHOICE:
                    refuse(table, illegal[:1])
                table.quit()

    def _check_openings(self) -> None:
        """No place may start most games with one card, as when it escapes the shuffle."""
        for what, cards in self.findings.openings.items():
            [(card, times)] = Counter(cards).most_common(1)
            if luck.is_too_often(times, len(cards)) and Rule.DEAL in self.tables:
                message = f"The first {what} was the {card} in {times} of {len(cards)} games. "
                message += "Every card must come from the shuffled deck."
                fault = Fault(Rule.DEAL, "Same card in most games", message)
                self.tables[Rule.DEAL].blame.record(fault)

    def _check_face_up_changes(self) -> None:
        """A stale face-up card looks like a double and like a bad take, so it goes before them."""
        findings = self.findings
        if findings.face_up_changes or not findings.unchanged or findings.turns < ALWAYS:
            return
        message = f"The face-up card never changes: it was the same after all {findings.turns} "
        message += "turns that were played. After every turn, turn up a new card and show that one."
        stale = replace(findings.unchanged, message=message)
        take = [Rule.TAKE] * (Rule.SWAP not in findings.broken)
        findings.put_down_to(stale, [Rule.DOUBLES, Rule.RESHUFFLE, *take])
        findings.broken[Rule.RESHUFFLE] = stale

    def _add_slips(self) -> None:
        """However many there are, they cost the one test about the screen."""
        findings = self.findings
        faults = [*filter(None, [findings.broken.get(Rule.SCREEN)]), *findings.slips.values()]
        if faults:
            message = "\nAlso: ".join(fault.message for fault in faults[:MOST_SLIPS])
            findings.broken[Rule.SCREEN] = replace(faults[0], message=message)

    def _settle_the_rest(self) -> None:
        """Four rules are checked in every game. They are kept if enough was seen."""
        findings = self.findings
        rules = {
            Rule.SCREEN: (findings.turns > 0, Rule.TAKE),
            Rule.TURNS: (findings.counted, Rule.QUIT),
            Rule.RANGE: (findings.cards >= set(CARDS), Rule.LONG),
            Rule.DOUBLES: (findings.turns >= 100, Rule.LONG),
        }
        for rule, (enough, like) in rules.items():
            causes = map(self.fault_under, [like, Rule.RESHUFFLE, *MOVES])
            if not enough and (cause := next(filter(None, causes), None)):
                findings.blocked[rule] = cause
            if like in self.tables:
                self.tables[rule] = self.tables[like]
