"""Rank a tournament's entries, and show them as a spreadsheet and a page."""

import random
from dataclasses import dataclass, field

from autograder.classroom.downloads.export import Entry
from autograder.classroom.output import PERSON_HEADINGS, Cell, members, page, spreadsheet
from autograder.classroom.tournament.round_robin import Shown, Totals, Tournament
from autograder.results.views.words import printable
from autograder.student.match.tally import Reason, Tally

GRID_SIZE = 60
MOODS = (
    "Agile Bold Breezy Brisk Calm Cheery Clever Cosmic Daring Eager Fearless Gentle Jaunty Keen "
    "Lively Mighty Nimble Patient Plucky Quiet Speedy Steady Witty Zesty"
)
ANIMALS = (
    "Alpaca Axolotl Beaver Bison Cheetah Dolphin Gazelle Gecko Ibex Iguana Koala Lemur Lynx "
    "Meerkat Narwhal Ocelot Octopus Otter Pelican Penguin Puffin Toucan Wombat Zebra"
)


@dataclass
class Place:
    name: str  # the real one, or a pseudonym
    entry: Entry
    tally: Tally
    against: dict[str, float]
    value: float  # win rate, or points a game
    interval: tuple[float, float]
    mistake: str  # why it forfeited, without a word of the student's
    reason: str
    rank: int = 0
    margins: dict[str, float] = field(default_factory=dict)

    @property
    def forfeits(self) -> list[tuple[str, Reason]]:
        """By mistake, the commonest first."""
        return sorted(self.tally.reasons.items(), key=lambda each: (-each[1].games, each[0]))


def pseudonyms(entries: list[Entry], tournament: Tournament) -> dict[str, str]:
    """By id. Without the course's secret, a list of the class doesn't tell who is who."""
    names = [f"{mood} {animal}" for mood in MOODS.split() for animal in ANIMALS.split()]
    random.Random(f"{tournament.assignment.secret}/{tournament.seed}/names").shuffle(names)
    chosen = {}
    for index, id in enumerate(sorted(entry.id for entry in entries)):
        lap, place = divmod(index, len(names))
        chosen[id] = names[place] + (f" {lap + 1}" if lap else "")
    return chosen


def ranked(
    entries: list[Entry], totals: dict[str, Totals], names: dict[str, str], tournament: Tournament
) -> list[Place]:
    """Equal results share a rank."""
    places, by_wins = [], tournament.by_wins
    for entry in entries:
        tally, against = totals[entry.id].tally, totals[entry.id].against
        value = tally.win_rate if by_wins else tally.mean_points
        interval = (
            tally.win_interval if by_wins else totals[entry.id].points_interval(tournament.deals)
        )
        why = (
            entry.mistake or tally.mistake,
            printable(entry.fault or entry.problem or tally.reason),
        )
        places.append(Place(names[entry.id], entry, tally, against, value, interval, *why))
        places[-1].margins = totals[entry.id].margins
    places.sort(key=lambda place: (not place.tally.games, -place.value, place.name))
    for index, place in enumerate(places):
        tied = index and place.value == places[index - 1].value
        place.rank = places[index - 1].rank if tied else index + 1
    return places


def figure(value: float, by_wins: bool) -> str:
    return f"{value:.1%}" if by_wins else f"{value:+.2f}"


def standings_csv(places: list[Place], by_wins: bool, disguised: bool) -> str:
    headings = ["Rank", *(["Name"] if disguised else PERSON_HEADINGS)]
    headings += ["Win rate" if by_wins else "Points per game", "95% low", "95% high"]
    headings += ["Games", "Wins", "Draws", "Losses", "Forfeits", "Reason"]
    rows: list[list[Cell]] = []
    for place in places:
        tally = place.tally
        counts = [tally.games, tally.wins, tally.draws, tally.losses, tally.forfeits]
        reason = place.mistake if disguised else place.reason
        whos: list[list[Cell]] = [[place.name]] if disguised else members(place.entry)
        rows += [[place.rank, *who, place.value, *place.interval, *counts, reason] for who in whos]
    return spreadsheet(headings, rows)


def key_csv(places: list[Place]) -> str:
    rows = ([p.name, p.rank, *who, p.reason] for p in places for who in members(p.entry))
    return spreadsheet(["Pseudonym", "Rank", *PERSON_HEADINGS, "Reason"], rows)


def standings_page(
    places: list[Place], tournament: Tournament, game: Shown | None, disguised: bool, faults: int
) -> str:
    by_wins = tournament.by_wins
    # Forfeits cost so many points that they would wash out the grid's other colours.
    clean = {place.entry.id: place.against for place in places if not place.tally.forfeits}
    most = max(
        (abs(v) for row in clean.values() for id, v in row.items() if id in clean), default=0
    )
    ends = [end for place in places for end in place.interval]
    low, high = (0.0, 1.0) if by_wins else (min(-1, *ends), max(1, *ends))
    rows = [row for step in (game.steps if game else []) for row in step.rows.values()]

    def lead(place: Place, other: Place) -> float:
        """From -1 for the heaviest defeat to 1 for the clearest win. Draws count for neither."""
        if by_wins:
            return place.margins.get(other.entry.id, 0)
        return max(-1, min(1, place.against[other.entry.id] / (most or 1)))

    return page(
        "tournament.html",
        title=tournament.assignment.settings.title,
        tournament=tournament,
        places=places,
        grid=places[:GRID_SIZE],
        game=game,
        by_wins=by_wins,
        disguised=disguised,
        faults=faults,
        figure=lambda value: figure(value, by_wins),
        brief=lambda value: (
            f"{100 * value:.0f}" if by_wins else f"{round(value):+}".replace("+0", "0")
        ),
        along=lambda value: f"{100 * (value - low) / (high - low):.1f}%",
        lead=lead,
        widest=max([1, *map(len, rows)]),
    )
