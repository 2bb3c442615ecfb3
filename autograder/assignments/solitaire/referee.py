"""Play the games that each rule needs, and give a verdict on each rule."""

import contextlib
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import count, cycle

from autograder.api import Failure, Student

from . import clues, reshuffle_check
from .findings import CARDS, MISCOUNTED, MOVES, SLOTS, Fault, Findings, Rule
from .racks import drops, spaced
from .refusals import ILLEGAL, refuse
from .steering import MOST_TURNS, pick_up, play, safe_slot, steer
from .table import Table

SEED = 1  # any other gives other games, and the same score to a correct program
DEALS = 4  # compared with each other
REDEALS = 12  # of a game that is over before its first question
TRIES = 8  # of a game that goes wrong by chance
STALLED = "Cards never come"
LONG_TURNS = 510
ALWAYS = 10  # turns with one face-up card, which is too unlikely to be luck
SHORT_GAMES = 40
MOST_SLIPS = 6


class Referee:
    """Plays games against the program. Later ones step round the faults that earlier ones found."""

    def __init__(self, student: Student, answers_extra_prompts: bool) -> None:
        self.student = student
        self.findings = Findings(answers_extra_prompts)
        self.out_of_time = False
        self.seeds = count(SEED * 10_000)
        self.dice = random.Random(SEED)
        self.tables: dict[Rule, Table] = {}  # the last game played for each rule
        self.dealt: list[int] = []  # the last game's first rack
        self.reshuffles: reshuffle_check.ReshuffleCheck | None = None
        self.no_game: Fault | None = None  # why no more games are started

    def play_all_games(self) -> None:
        """Fill in the findings for every rule."""
        for move in MOVES:
            self._check(move, self._every_slot, move)
        self._check(Rule.DEAL, self._deals)
        self._check(Rule.QUIT, self._quit, [])
        self._check(Rule.QUIT, self._quit, [1, 2, 4])
        self._check_wins()
        self._check(Rule.LONG, self._long_game)
        if Rule.LONG in self.findings.blocked:
            self._check(Rule.RESHUFFLE, self._short_games)
        self._check(Rule.RESHUFFLE, self._first_turns)
        for rule in ILLEGAL:
            self._check(rule, self._illegal_values)
        self._check_openings()
        self._check_face_up_changes()
        if MISCOUNTED in self.findings.slips:  # a card may be out of sight
            self.findings.put_down_to(self.findings.slips[MISCOUNTED], [*MOVES, Rule.WIN])
        self._settle_the_rest()
        self._add_slips()

    def fault_under(self, rule: Rule) -> Fault | None:
        """Return the fault that fails a rule's test, if any does."""
        broken = self.findings.broken
        fault = broken.get(rule) or self.findings.blocked.get(rule)
        if fault and fault.mistake == STALLED:
            for cause in (Rule.DEAL, Rule.RESHUFFLE, Rule.DOUBLES, Rule.RANGE):
                if cause in broken:
                    return broken[cause]
        return fault

    def _check(self, rule: Rule, game: Callable[..., None], *args: object) -> None:
        """Play `game(table, *args)` on a new deal, unless the rule has failed already."""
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
                self.findings.blocked[rule] = self.no_game
                self.out_of_time = True
                return

    def _check_wins(self) -> None:
        """Build each rack that is one pair from a win, a descending one, and winning ones."""
        slots = list(SLOTS[: len(self.dealt)] or SLOTS)
        for slot in slots[:-1]:
            one_pair_swapped = [*slots[: slot - 1], slot + 1, slot, *slots[slot + 1 :]]
            self._check(Rule.NEAR_WIN, self._build_rack, one_pair_swapped, None)
        self._check(Rule.NEAR_WIN, self._build_rack, slots[::-1], None)
        winning_moves = [move for move in (Rule.TAKE, Rule.SWAP) if move in self.findings.moves]
        for move in winning_moves or [Rule.TAKE]:
            self._check(Rule.WIN, self._build_rack, slots, move)

    def _deal(self, aim: Rule) -> Table:
        """Return a new game, waiting at a turn's first question with its rack out of order."""
        if self.no_game:
            raise self.no_game
        for _ in range(REDEALS):
            table = Table(self.student, next(self.seeds), self.findings, aim)
            self.tables[aim] = table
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
        """Return those of these moves that work. If none does, raise the first one's fault."""
        working = [move for move in moves if move in self.findings.moves]
        if working:
            return working
        raise self.findings.broken.get(moves[0]) or self.findings.blocked[moves[0]]

    def _every_slot(self, table: Table, move: Rule) -> None:
        """Make one kind of move into each slot."""
        slots = [5, 1, 10, 2, 9, 3, 8, 4, 7, 6]
        if move is Rule.DISCARD:
            slots = slots[:4]  # a discard has no slot, so a few turns do
        for slot in slots:
            play(table, move, slot)

    def _deals(self, table: Table) -> None:
        """Start several games, and check that their racks differ in cards and in order."""
        racks = [self.dealt]
        while len(racks) < DEALS:
            table = self._deal(Rule.DEAL)
            racks.append(self.dealt)
        orders = {tuple(map(rack.index, sorted(rack))) for rack in racks}
        if len({frozenset(rack) for rack in racks}) == 1 or len(orders) == 1:
            lines = [f"The program was started {DEALS} times, and dealt these racks:"]
            lines += [f"  {spaced(rack)}" for rack in racks]
            seed = clues.fixed_seed(self.student.tree)
            if not seed:
                lines.append("Each game needs other cards in another order, from a shuffled deck.")
            table.blame.record(Fault(Rule.DEAL, "Same deal every game", "\n".join(lines), "", seed))

    def _quit(self, table: Table, times: list[int]) -> None:
        """Take, swap and discard so many `times` each, and then quit."""
        for move, turns in zip(MOVES, times, strict=False):
            for _ in range(turns):
                if move in self.findings.moves:
                    play(table, move, self.dice.choice(SLOTS))
        table.quit()

    def _build_rack(self, table: Table, groups: list[int], finish: Rule | None) -> None:
        """Play until the rack rises and drops as `groups` does."""
        self._need(Rule.TAKE, Rule.SWAP)
        if len(table.rack) != len(groups):  # no legal move reaches an eleventh card
            raise self.findings.slips[MISCOUNTED]
        if not steer(table, groups, finish):
            message = f"In {MOST_TURNS} turns, the cards needed to build a rack never came up."
            message += f"\n{reshuffle_check.HOW}"
            raise table.blame.described(Fault(table.blame.aim, STALLED, message))

    def _long_game(self, table: Table) -> None:
        """Play past any limit on turns that the program has, watching its reshuffles."""
        moves = self._need(*MOVES)
        self.reshuffles = reshuffle_check.ReshuffleCheck(table)
        turns = max(LONG_TURNS, clues.turn_limit(self.student.tree) + 3)
        while True:
            if table.turns >= turns:
                moves = self.reshuffles.awaited
                if not moves:
                    break
            self._watched_turns(self.reshuffles, moves)
            if self.student.seconds_left < self.student.limits.total_seconds / 2:
                turns = LONG_TURNS  # the search for a limit must not cost a slow program points
        if Rule.QUIT not in self.findings.broken:
            with contextlib.suppress(Fault):  # which is recorded, under its own rule
                table.quit()

    def _watched_turns(self, watch: reshuffle_check.ReshuffleCheck, moves: list[Rule]) -> None:
        """Make each of these moves once, in a random order."""
        for move in self.dice.sample(moves, len(moves)):
            play(watch.table, move, self.dice.choice(SLOTS))
            watch.after_turn()

    def _short_games(self, table: Table) -> None:
        """If the long game broke off, see the rest of what it was waiting for in new games."""
        fault = self.findings.blocked[Rule.LONG]
        watch = self.reshuffles
        if not watch or fault.rule not in (Rule.LONG, Rule.NEAR_WIN):
            raise fault
        watch.table = table
        table.blame.aim = Rule.LONG
        for _ in range(SHORT_GAMES):
            with contextlib.suppress(Fault):
                while watch.routes and watch.awaited:
                    self._watched_turns(watch, self.findings.moves)
                return
            watch.table = self._deal(Rule.LONG)
        raise fault

    def _first_turns(self, table: Table) -> None:
        """Catch a reshuffle that waits for some turns, or for the deck to run low."""
        if Rule.DEAL in self.findings.broken:
            return  # every game would go the same way
        draws = [move for move in (Rule.DISCARD, Rule.SWAP) if move in self.findings.moves]
        chance = 1.0
        games = 0
        while draws:
            play(table, draws[0], 5)
            table.draw()
            if {table.face_up, table.held} & set(table.pile.values()):
                return
            chance *= reshuffle_check.NEITHER
            games += 1
            if chance < reshuffle_check.UNLUCKY:
                message = f"In {games} games, no card discarded in the first turn ever came up in "
                message += "the second. With a true shuffle, it does in 1 game of 8."
                message += f"\n{reshuffle_check.HOW}"
                raise table.blame.record(Fault(Rule.RESHUFFLE, "Reshuffle comes late", message))
            table = self._deal(Rule.RESHUFFLE)

    def _illegal_values(self, table: Table) -> None:
        """Type each illegal value before each kind of answer, and then all of them in a row."""
        rule = table.blame.aim
        kinds = {Rule.BAD_CHOICE: MOVES, Rule.BAD_TAKE: MOVES[:1], Rule.BAD_DRAW: MOVES[1:]}
        moves = self._need(*kinds[rule])
        slots = cycle(SLOTS[2:])  # these would be illegal at the first question
        for move in moves:
            if move is not moves[0]:
                table = self._deal(rule)
            play(table, move, 5)  # the first screen may hold the rules, which are no question
            # A program that has dealt an eleventh card may well have a slot for it.
            extra_slots = range(len(SLOTS) + 1, len(table.rack) + 1)
            illegal = [value for value in ILLEGAL[rule] if value not in extra_slots]
            one_by_one = [[value] for value in illegal]
            for values in [*one_by_one, illegal]:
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
        """Check that no place starts most games with one card, as when it escapes the shuffle."""
        for what, cards in self.findings.openings.items():
            [(card, times)] = Counter(cards).most_common(1)
            if reshuffle_check.is_too_often(times, len(cards)) and Rule.DEAL in self.tables:
                message = f"The first {what} was the {card} in {times} of {len(cards)} games. "
                message += "Every card must come from the shuffled deck."
                fault = Fault(Rule.DEAL, "Same card in most games", message)
                self.tables[Rule.DEAL].blame.record(fault)

    def _check_face_up_changes(self) -> None:
        """Blame a face-up card that never changes for the doubles and bad takes that it caused."""
        findings = self.findings
        if findings.face_up_changes or not findings.unchanged or findings.turns < ALWAYS:
            return
        message = f"The face-up card never changes: it was the same after all {findings.turns} "
        message += "turns that were played. After every turn, turn up a new card and show that one."
        stale = replace(findings.unchanged, message=message)
        effects = [Rule.DOUBLES, Rule.RESHUFFLE]
        if Rule.SWAP not in findings.broken:
            effects.append(Rule.TAKE)
        findings.put_down_to(stale, effects)
        findings.broken[Rule.RESHUFFLE] = stale

    def _add_slips(self) -> None:
        """Join the faults of the screen into one, since together they cost one test."""
        findings = self.findings
        faults = list(findings.slips.values())
        if Rule.SCREEN in findings.broken:
            faults.insert(0, findings.broken[Rule.SCREEN])
        if faults:
            message = "\nAlso: ".join(fault.message for fault in faults[:MOST_SLIPS])
            findings.broken[Rule.SCREEN] = replace(faults[0], message=message)

    def _settle_the_rest(self) -> None:
        """Settle the four rules that every game checks. Each is kept only if enough was seen."""
        findings = self.findings
        # Whether enough was seen, and the rule whose game would have shown the most.
        rules = {
            Rule.SCREEN: (findings.turns > 0, Rule.TAKE),
            Rule.TURNS: (findings.counted, Rule.QUIT),
            Rule.RANGE: (findings.cards >= set(CARDS), Rule.LONG),
            Rule.DOUBLES: (findings.turns >= 100, Rule.LONG),
        }
        for rule, (seen_enough, related) in rules.items():
            if not seen_enough:
                self._block(rule, by=[related, Rule.RESHUFFLE, *MOVES])
            if related in self.tables:
                self.tables[rule] = self.tables[related]

    def _block(self, rule: Rule, by: list[Rule]) -> None:
        """Count a rule as blocked by the first of these others that has failed."""
        for other in by:
            fault = self.fault_under(other)
            if fault:
                self.findings.blocked[rule] = fault
                return
