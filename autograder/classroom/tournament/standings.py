"""Rank a tournament's entries, and show them as a spreadsheet and a page."""

import random
from dataclasses import dataclass

from autograder.classroom.downloads.export import Entry
from autograder.classroom.output import PERSON_HEADINGS, Value, members, page, spreadsheet
from autograder.classroom.tournament.round_robin import SampleGame, Totals, Tournament
from autograder.results.views.words import counted, printable
from autograder.student.match.tally import Reason, Tally

GRID_SIZE = 60
ADJECTIVES = (
    "Agile Bold Breezy Brisk Calm Cheery Clever Cosmic Daring Eager Fearless Gentle Jaunty Keen "
    "Lively Mighty Nimble Patient Plucky Quiet Speedy Steady Witty Zesty"
)
ANIMALS = (
    "Alpaca Axolotl Beaver Bison Cheetah Dolphin Gazelle Gecko Ibex Iguana Koala Lemur Lynx "
    "Meerkat Narwhal Ocelot Octopus Otter Pelican Penguin Puffin Toucan Wombat Zebra"
)


@dataclass
class Placing:
    """One entry's line in the standings."""

    name: str  # the real one, or a pseudonym
    entry: Entry
    totals: Totals
    value: float  # win rate, or points per game
    interval: tuple[float, float]
    rank: int = 0

    @property
    def tally(self) -> Tally:
        return self.totals.tally

    @property
    def mistake(self) -> str:
        """The name of the mistake for which it forfeited."""
        return self.entry.mistake or self.tally.mistake

    @property
    def reason(self) -> str:
        """The message about that mistake, which may quote the student."""
        return printable(self.entry.fault or self.entry.problem or self.tally.reason)

    @property
    def forfeits(self) -> list[tuple[str, Reason]]:
        """Each mistake for which it forfeited, the commonest first."""
        return sorted(self.tally.reasons.items(), key=lambda each: (-each[1].games, each[0]))


@dataclass
class GridCell:
    """How one entry did against another."""

    text: str
    side: str  # "ahead", "level" or "behind"
    strength: float  # of the colour, from 0 to 1


def pseudonyms(entries: list[Entry], tournament: Tournament) -> dict[str, str]:
    """Return a name for each id. Without the secret, a list of the class doesn't tell whose."""
    names = [f"{word} {animal}" for word in ADJECTIVES.split() for animal in ANIMALS.split()]
    random.Random(f"{tournament.assignment.secret}/{tournament.seed}/names").shuffle(names)
    chosen = {}
    for index, id in enumerate(sorted(entry.id for entry in entries)):
        lap, place = divmod(index, len(names))
        chosen[id] = f"{names[place]} {lap + 1}" if lap else names[place]
    return chosen


def ranked(
    entries: list[Entry], totals: dict[str, Totals], names: dict[str, str], tournament: Tournament
) -> list[Placing]:
    """Return the standings, best first. Equal results share a rank."""
    by_wins = tournament.by_wins
    places = []
    for entry in entries:
        own = totals[entry.id]
        if by_wins:
            value = own.tally.win_rate
            interval = own.tally.win_interval
        else:
            value = own.tally.mean_points
            interval = own.points_interval(tournament.deals)
        places.append(Placing(names[entry.id], entry, own, value, interval))
    places.sort(key=lambda place: (not place.tally.games, -place.value, place.name))
    for index, place in enumerate(places):
        is_tied = index > 0 and place.value == places[index - 1].value
        place.rank = places[index - 1].rank if is_tied else index + 1
    return places


def figure(value: float, by_wins: bool) -> str:
    """Return a win rate, or points per game, as text."""
    return f"{value:.1%}" if by_wins else f"{value:+.2f}"


def standings_csv(places: list[Placing], by_wins: bool, disguised: bool) -> str:
    """Return standings.csv. An entry with a pairing left out gets no rank or figure."""
    headings = ["Rank", "Name"] if disguised else ["Rank", *PERSON_HEADINGS]
    headings += ["Win rate" if by_wins else "Points per game", "95% low", "95% high"]
    headings += ["Games", "Wins", "Draws", "Losses", "Forfeits", "Reason"]
    rows: list[list[Value]] = []
    for place in places:
        tally = place.tally
        counts = [tally.games, tally.wins, tally.draws, tally.losses, tally.forfeits]
        rank: Value = place.rank
        figures: list[Value] = [place.value, *place.interval]
        reason = place.mistake if disguised else place.reason
        if left_out := len(places) - 1 - len(place.totals.against):
            rank = ""
            figures = ["", "", ""]
            reason = f"NOT FINAL: {counted(left_out, 'pairing')} left out. {reason}".strip()
        people = [[place.name]] if disguised else members(place.entry)
        rows += [[rank, *person, *figures, *counts, reason] for person in people]
    return spreadsheet(headings, rows)


def key_csv(places: list[Placing]) -> str:
    """Return key.csv, which says whose each pseudonym is."""
    rows: list[list[Value]] = []
    for place in places:
        rows += [[place.name, place.rank, *person, place.reason] for person in members(place.entry)]
    return spreadsheet(["Pseudonym", "Rank", *PERSON_HEADINGS, "Reason"], rows)


def standings_page(
    places: list[Placing],
    tournament: Tournament,
    game: SampleGame | None,
    disguised: bool,
    left_out: int,
) -> str:
    """Return report.html. `left_out` counts the pairings that the kit failed on."""
    by_wins = tournament.by_wins
    ends = [end for place in places for end in place.interval]
    low, high = (0.0, 1.0) if by_wins else (min(-1, *ends), max(1, *ends))
    steps = game.steps if game else []
    return page(
        "tournament.html",
        title=tournament.assignment.settings.title,
        tournament=tournament,
        places=places,
        grid=_grid(places, by_wins),
        game=game,
        by_wins=by_wins,
        disguised=disguised,
        left_out=left_out,
        figure=lambda value: figure(value, by_wins),
        along=lambda value: f"{100 * (value - low) / (high - low):.1f}%",
        widest=max([1, *(len(row) for step in steps for row in step.rows.values())]),
    )


def _grid(places: list[Placing], by_wins: bool) -> list[tuple[Placing, list[GridCell | None]]]:
    """Return each of the top entries with its cell against each of them."""
    # Forfeits cost so many points that they would wash out the grid's other colours.
    clean = {place.entry.id: place.totals for place in places if not place.tally.forfeits}
    leads = [abs(lead) for own in clean.values() for id, lead in own.against.items() if id in clean]
    widest_lead = max(leads, default=0) or 1

    def cell(own: Totals, opponent: str) -> GridCell | None:
        if opponent not in own.against:
            return None
        value = own.against[opponent]
        if by_wins:
            text = f"{100 * value:.0f}"
            lead = own.margins[opponent]  # so that a draw counts for neither
        else:
            text = f"{round(value):+}" if round(value) else "0"
            lead = value / widest_lead
        if lead == 0:
            return GridCell(text, "level", 0)
        return GridCell(text, "ahead" if lead > 0 else "behind", min(abs(lead), 1))

    top = places[:GRID_SIZE]
    return [(place, [cell(place.totals, other.entry.id) for other in top]) for place in top]
