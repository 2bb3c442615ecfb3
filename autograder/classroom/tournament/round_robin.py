"""Play every entry against every other. The results don't depend on how the work is split."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import cast

from autograder.authoring.pool import chunks, on_all_cores
from autograder.classroom.downloads.export import Entry
from autograder.course.assignment import Assignment
from autograder.errors import KitError, MachineFault
from autograder.results.sheet import ScoreSheet
from autograder.student.match.games import Game, Step, play_deals, play_game
from autograder.student.match.seats import StudentSeat
from autograder.student.match.tally import Reason, Tally, Z
from autograder.student.session import Session

HOSTS = 6  # a core keeps about this many workers warm
GAMES_PER_BATCH = 1000  # enough to pay for starting them
GAMES_SEARCHED = 20  # for one to show

Pairing = tuple[Entry, Entry]
Contenders = list[tuple[str, Entry]]  # each with the name to show


@dataclass
class PairingResult:
    """Each side's tally, or why there are none."""

    ids: tuple[str, str]
    tallies: list[Tally] = field(default_factory=list)
    fault: str = ""


@dataclass
class Totals:
    """One entry's games. Only two numbers are kept for each opponent."""

    tally: Tally = field(default_factory=Tally)
    against: dict[str, float] = field(default_factory=dict)  # win rate, or points per game
    margins: dict[str, float] = field(default_factory=dict)  # wins less losses, per game
    forfeited_to: str = ""  # the opponent in the game that `tally.reason` is about
    spread: int = 0  # of the deals' points about each pairing's own mean, times its deals

    def add(self, opponent: str, tally: Tally, by_wins: bool) -> None:
        """Count the games against one opponent."""
        # The reason kept is the one against the lowest id, whichever pairing finished first.
        if tally.reason and (not self.forfeited_to or opponent < self.forfeited_to):
            self.forfeited_to = opponent
            self.tally.reason = ""
        self.tally.add(tally)
        self.spread += tally.deals * tally.squares - tally.points**2
        self.against[opponent] = tally.win_rate if by_wins else tally.mean_points
        self.margins[opponent] = (tally.wins - tally.losses) / tally.games

    def points_interval(self, deals: int) -> tuple[float, float]:
        """Return a 95% interval for the points per game."""
        if deals < 2:
            return self.tally.points_interval
        # Everyone meets the same opponents, so only the variance within each pairing counts.
        half = Z * math.sqrt(self.spread / (deals - 1)) / max(self.tally.games, 1)
        return self.tally.mean_points - half, self.tally.mean_points + half


@dataclass
class SampleGame:
    """A game to step through."""

    names: list[str]
    steps: list[Step]
    result: str


def game_of(assignment: Assignment) -> Game:
    """Return the assignment's game.py. Raises KitError if it has none."""
    if game := assignment.module("game"):
        return cast(Game, game)
    course = assignment.course
    names = [n for n in course.names() if (course.assignment(n).package / "game.py").is_file()]
    cure = f" Use: {', '.join(names)}." if names else ""
    raise KitError(f"{assignment.name} has no game.py, so it has no game for a tournament.{cure}")


def series(assignment: Assignment, seed: int, *ids: str) -> str:
    """Return the phrase that a pairing's deals come from. The secret keeps the decks unknown."""
    return repr((assignment.secret, seed, *ids))


def pairings(entries: list[Entry]) -> Iterator[Pairing]:
    """Yield each pair once, lower id first. A few hosts stay warm while the rest visit in turn."""
    entries = sorted(entries, key=lambda entry: entry.id)
    for start in range(0, len(entries), HOSTS):
        for visitor in range(start + 1, len(entries)):
            for host in entries[start : min(start + HOSTS, visitor)]:
                yield host, entries[visitor]


@dataclass(frozen=True)
class Tournament:
    """A round robin. The pool tries a pairing again after an accident, so that nobody forfeits."""

    assignment: Assignment
    seed: int
    deals: int  # for each pairing; each is played from both seats
    jobs: int | None

    @property
    def by_wins(self) -> bool:
        """Whether entries are ranked by their win rate, and not by points."""
        return game_of(self.assignment).RANK_BY == "wins"

    def admit(self, entries: list[Entry]) -> list[str]:
        """Give each entry that can't load its problem or fault. Return warnings for staff."""
        by_id = {entry.id: entry for entry in entries}
        warnings = set()
        batches = chunks([entry for entry in entries if entry.submission], self.jobs)
        for sheets in on_all_cores(self._load_batch, batches, "Loading", self.jobs, _not_loaded):
            for id, sheet in sheets.items():
                by_id[id].problem = sheet.problem
                by_id[id].mistake = sheet.mistake
                by_id[id].fault = " ".join(sheet.faults)
                warnings.update(sheet.warnings)
        return sorted(warnings)

    def play(self, entries: list[Entry]) -> tuple[dict[str, Totals], list[str]]:
        """Return each entry's totals by its id, and a line for each pairing that is left out."""
        by_wins = self.by_wins
        totals = {entry.id: Totals() for entry in entries}
        faults = []
        batches = chunks(list(pairings(entries)), self.jobs, GAMES_PER_BATCH // (2 * self.deals))
        for results in on_all_cores(self._play_batch, batches, "Pairings", self.jobs, _not_played):
            for result in results:
                first, second = result.ids
                if result.fault:
                    faults.append(f"{first} against {second}: {result.fault}")
                else:
                    totals[first].add(second, result.tallies[0], by_wins)
                    totals[second].add(first, result.tallies[1], by_wins)
        return totals, sorted(faults)

    def sample_game(self, contenders: Contenders) -> SampleGame | None:
        """Return a game between these two: if possible, one that the first won."""
        # If the kit fails on this pair, `play` has already said so.
        [game] = on_all_cores(self._find_game, [[contenders]], "", 1, lambda item, why: None)
        return game

    def _load_batch(self, entries: list[Entry]) -> dict[str, ScoreSheet]:
        sheets = {}
        for entry in entries:
            with ExitStack() as stack:
                session = self._loaded(entry, stack)
                if session.sheet.problem and session.refusals():
                    raise _held(entry.id, session)
                sheets[entry.id] = session.sheet
        return sheets

    def _loaded(self, entry: Entry, stack: ExitStack) -> Session:
        """Return an entry's session, which `stack` will close."""
        assert entry.submission
        session = stack.enter_context(Session(self.assignment, entry.submission))
        if session.load():
            return session
        # Not every system tells a kill from a crash, so one failure proves nothing.
        session.close()
        session = stack.enter_context(Session(self.assignment, entry.submission))
        session.load()
        return session

    def _seat(self, name: str, entry: Entry, stack: ExitStack) -> StudentSeat:
        session = self._loaded(entry, stack)
        if session.sheet.problem:
            raise MachineFault(f"{entry.id} loaded at first, but not now: {session.sheet.mistake}.")
        return StudentSeat(name, session)

    def _play_batch(self, batch: list[Pairing]) -> list[PairingResult]:
        """Play pairings, keeping each entry's seat from its first to its last."""
        game = game_of(self.assignment)
        seats: dict[str, StudentSeat] = {}
        last_pairing = {entry.id: pairing for pairing in batch for entry in pairing}
        results = []
        with ExitStack() as stack:
            for pairing in batch:
                results.append(self._play_pairing(game, pairing, seats, stack))
                for entry in pairing:
                    if entry.id in seats and last_pairing[entry.id] is pairing:
                        seats.pop(entry.id).session.close()
        return results

    def _play_pairing(
        self, game: Game, pairing: Pairing, seats: dict[str, StudentSeat], stack: ExitStack
    ) -> PairingResult:
        first, second = pairing
        ids = first.id, second.id
        if first.fault or second.fault:
            return PairingResult(ids, fault=first.fault or second.fault)
        if first.problem or second.problem:
            return PairingResult(ids, [self._walkover(game, entry) for entry in pairing])
        for entry in pairing:
            if entry.id not in seats:
                seats[entry.id] = self._seat(entry.id, entry, stack)
            # The total budget is for grading one submission. Each game has its own.
            seats[entry.id].session.restart_budget()
        deals = series(self.assignment, self.seed, *ids)
        tallies = play_deals(game, [seats[id] for id in ids], deals, self.deals)
        for id, tally in zip(ids, tallies, strict=True):
            if tally.forfeits and seats[id].session.refusals():
                raise _held(id, seats[id].session)
        return PairingResult(ids, tallies)

    def _walkover(self, game: Game, entry: Entry) -> Tally:
        """Return one side's tally for a pairing in which at least one can't load."""
        games = 2 * self.deals
        stake = game.FORFEIT_POINTS
        tally = Tally(games, deals=self.deals, squares=self.deals * (2 * stake) ** 2)
        if entry.problem:
            tally.forfeits = games
            tally.points = -stake * games
            tally.add_reason(entry.mistake, Reason(games, entry.problem))
        else:
            tally.wins = games
            tally.points = stake * games
        return tally

    def _find_game(self, batch: list[Contenders]) -> SampleGame | None:
        [contenders] = batch
        game = game_of(self.assignment)
        names = [name for name, _ in contenders]
        ordered = sorted(contenders, key=lambda contender: contender[1].id)
        deals = series(self.assignment, self.seed, *(entry.id for _, entry in ordered))
        found = None
        with ExitStack() as stack:
            seats = [self._seat(name, entry, stack) for name, entry in ordered]
            for number in range(1, min(2 * self.deals, GAMES_SEARCHED) + 1):
                steps: list[Step] = []
                ending = play_game(game, seats, deals, number, steps.append)
                if ending.forfeit or not steps:
                    continue
                if not ending.winner:
                    found = found or SampleGame(names, steps, "The game is a draw.")
                    continue
                stake = f" {ending.points} points" if game.RANK_BY == "points" else ""
                found = SampleGame(names, steps, f"{ending.winner.name} wins{stake}.")
                if ending.winner.name == names[0]:
                    break
        return found


def _held(id: str, session: Session) -> KitError:
    """Return the error for an entry that failed where the guard refused what Linux allows."""
    return KitError(f"{id} is held. {session.refusals()[0]} Run the tournament on Linux.")


def _not_loaded(entry: Entry, why: str) -> dict[str, ScoreSheet]:
    warning = f"{entry.id} is left out, because the kit failed while loading it. {why}"
    return {entry.id: ScoreSheet("", "", mistake="Grader error", warnings=[warning], faults=[why])}


def _not_played(pairing: Pairing, why: str) -> list[PairingResult]:
    return [PairingResult((pairing[0].id, pairing[1].id), fault=why)]
