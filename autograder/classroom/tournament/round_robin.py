"""Play every entry against every other. The results don't depend on how the work is split."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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
PART_GAMES = 1000  # enough to pay for starting them
SEARCHED_GAMES = 20  # for one to show

Pairing = tuple[Entry, Entry]


@dataclass
class Played:
    ids: tuple[str, str]
    tallies: list[Tally]
    fault: str = ""  # why there are no tallies


@dataclass
class Totals:
    """One entry's games. Only a number is kept for each opponent."""

    tally: Tally = field(default_factory=Tally)
    against: dict[str, float] = field(default_factory=dict)
    forfeited_to: str = ""  # the opponent in the game that `tally.reason` is about
    spread: int = 0  # of the deals' points about each pairing's own mean, times its deals
    margins: dict[str, float] = field(default_factory=dict)  # wins less losses, per game

    def points_interval(self, deals: int) -> tuple[float, float]:
        """Everyone meets the same opponents, so only the luck within each pairing counts."""
        if deals < 2:
            return self.tally.points_interval
        half = Z * math.sqrt(self.spread / (deals - 1)) / max(self.tally.games, 1)
        return self.tally.mean_points - half, self.tally.mean_points + half


@dataclass
class Shown:
    """A game to step through."""

    names: list[str]
    steps: list[Step]
    result: str


def game_of(assignment: Assignment) -> Game:
    if game := assignment.module("game"):
        return cast(Game, game)
    course = assignment.course
    names = [n for n in course.names() if (course.assignment(n).package / "game.py").is_file()]
    cure = f" Use: {', '.join(names)}." if names else ""
    raise KitError(f"{assignment.name} has no game.py, so it has no game for a tournament.{cure}")


def series(assignment: Assignment, seed: int, *ids: str) -> str:
    """What a pairing's deals are made from. Without the secret, nobody can work out a deck."""
    return repr((assignment.secret, seed, *ids))


@dataclass(frozen=True)
class Tournament:
    assignment: Assignment
    seed: int
    deals: int  # for each pairing; each is played from both seats
    jobs: int | None

    @property
    def by_wins(self) -> bool:
        return game_of(self.assignment).RANK_BY == "wins"

    def admit(self, entries: list[Entry]) -> list[str]:
        """Give each entry that can't load its problem or fault. Returns warnings for staff."""
        by_id, warnings = {entry.id: entry for entry in entries}, set()
        parts = chunks([entry for entry in entries if entry.submission])
        for some in on_all_cores(self._load, parts, "Loading", self.jobs, _not_loaded):
            for id, sheet in some:
                by_id[id].problem, by_id[id].mistake = sheet.problem, sheet.mistake
                by_id[id].fault = " ".join(sheet.faults)
                warnings.update(sheet.warnings)
        return sorted(warnings)

    def play(self, entries: list[Entry]) -> tuple[dict[str, Totals], list[str]]:
        """Each entry's totals by its id, and a fault for each pairing that the kit broke on."""
        by_wins = self.by_wins
        totals, faults = {entry.id: Totals() for entry in entries}, []
        parts = chunks(list(_pairings(entries)), most=PART_GAMES // (2 * self.deals))
        for some in on_all_cores(self._play, parts, "Pairings", self.jobs, _not_played):
            for played in some:
                if played.fault:
                    faults.append(f"{' against '.join(played.ids)}: {played.fault}")
                for own, other, tally in zip(
                    played.ids, played.ids[::-1], played.tallies, strict=False
                ):
                    _add(totals[own], other, tally)
                    totals[own].against[other] = tally.win_rate if by_wins else tally.mean_points
                    totals[own].margins[other] = (tally.wins - tally.losses) / tally.games
        return totals, sorted(faults)

    def show(self, contenders: list[tuple[str, Entry]]) -> Shown | None:
        """A game between these two, under these names: if possible, one that the first won."""
        [shown] = on_all_cores(self._show, [[contenders]], "", 1, lambda item, why: None)
        return shown  # if the kit fails on this pair, `play` has already said so

    def _load(self, entries: list[Entry]) -> list[tuple[str, ScoreSheet]]:
        found = []
        for entry in entries:
            with self._loaded(entry) as session:
                found.append((entry.id, session.sheet))
        return found

    @contextmanager
    def _loaded(self, entry: Entry) -> Iterator[Session]:
        """The system may kill a process that is loading, so one failure proves nothing."""
        assert entry.submission
        for last in (False, True):
            with Session(self.assignment, entry.submission) as session:
                try:
                    settled = session.load() or last
                except MachineFault:
                    if last:
                        raise
                    continue
                if settled:
                    yield session
                    return

    def _seat(self, name: str, entry: Entry, stack: ExitStack) -> StudentSeat:
        session = stack.enter_context(self._loaded(entry))
        if session.sheet.problem:
            raise MachineFault(f"{entry.id} loaded at first, but not now: {session.sheet.mistake}.")
        return StudentSeat(name, session)

    def _play(self, pairings: list[Pairing]) -> list[Played]:
        game, played = game_of(self.assignment), []
        seats: dict[str, StudentSeat] = {}
        last_needed = {entry.id: pairing for pairing in pairings for entry in pairing}
        with ExitStack() as stack:
            for pairing in pairings:
                ids = pairing[0].id, pairing[1].id
                if fault := pairing[0].fault or pairing[1].fault:
                    played.append(Played(ids, [], fault))
                elif any(entry.problem for entry in pairing):
                    played.append(Played(ids, [self._unplayed(game, entry) for entry in pairing]))
                else:
                    for entry in pairing:
                        if entry.id not in seats:
                            seats[entry.id] = self._seat(entry.id, entry, stack)
                        # The total budget is for grading one submission. Each game has its own.
                        seats[entry.id].session.restart_budget()
                    deals = series(self.assignment, self.seed, *ids)
                    tallies = play_deals(game, [seats[id] for id in ids], deals, self.deals)
                    played.append(Played(ids, tallies))
                for id in ids:
                    if id in seats and last_needed[id] is pairing:
                        seats.pop(id).session.close()
        return played

    def _unplayed(self, game: Game, entry: Entry) -> Tally:
        """One side's share of a pairing in which at least one can't load."""
        games, stake = 2 * self.deals, game.FORFEIT_POINTS
        tally = Tally(games, deals=self.deals, squares=self.deals * (2 * stake) ** 2)
        if entry.problem:
            tally.forfeits, tally.points = games, -stake * games
            tally.add_reason(entry.mistake, Reason(games, entry.problem))
        else:
            tally.wins, tally.points = games, stake * games
        return tally

    def _show(self, part: list[list[tuple[str, Entry]]]) -> Shown | None:
        [contenders] = part
        game, names, shown = game_of(self.assignment), [name for name, _ in contenders], None
        ordered = sorted(contenders, key=lambda pair: pair[1].id)
        deals = series(self.assignment, self.seed, *(entry.id for _, entry in ordered))
        with ExitStack() as stack:
            seats = [self._seat(name, entry, stack) for name, entry in ordered]
            for number in range(1, min(2 * self.deals, SEARCHED_GAMES) + 1):
                steps: list[Step] = []
                ending = play_game(game, seats, deals, number, steps.append)
                if ending.forfeit or not steps:
                    continue
                if not ending.winner:
                    shown = shown or Shown(names, steps, "The game is a draw.")
                    continue
                stake = f" {ending.points} points" if game.RANK_BY == "points" else ""
                shown = Shown(names, steps, f"{ending.winner.name} wins{stake}.")
                if ending.winner.name == names[0]:
                    break
        return shown


def _pairings(entries: list[Entry]) -> Iterator[Pairing]:
    """Each once, lower id first. A few hosts stay warm while the others visit them in turn."""
    entries = sorted(entries, key=lambda entry: entry.id)
    for start in range(0, len(entries), HOSTS):
        for index in range(start + 1, len(entries)):
            for host in entries[start : min(start + HOSTS, index)]:
                yield host, entries[index]


def _add(totals: Totals, opponent: str, tally: Tally) -> None:
    # The reason kept is the one against the lowest id, whichever pairing finished first.
    if tally.reason and (not totals.forfeited_to or opponent < totals.forfeited_to):
        totals.forfeited_to, totals.tally.reason = opponent, ""
    totals.tally.add(tally)
    totals.spread += tally.deals * tally.squares - tally.points**2


def _not_loaded(entry: Entry, why: str) -> list[tuple[str, ScoreSheet]]:
    warning = f"{entry.id} is left out, because the kit failed while loading it. {why}"
    return [
        (entry.id, ScoreSheet("", "", mistake="Grader error", warnings=[warning], faults=[why]))
    ]


def _not_played(pairing: Pairing, why: str) -> list[Played]:
    return [Played((pairing[0].id, pairing[1].id), [], why)]
