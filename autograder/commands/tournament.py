"""`racko-kit tournament`: play every entry against every other, and write the standings."""

from argparse import Namespace

from autograder.classroom import output
from autograder.classroom.downloads.export import read_export
from autograder.classroom.exposure import check_exposure
from autograder.classroom.tournament import standings
from autograder.classroom.tournament.round_robin import Tournament
from autograder.commands.arguments import Parser, at_least
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.results.views.terminal import say, say_warnings
from autograder.results.views.words import counted

STANDINGS = "standings.csv"
REPORT = "report.html"
KEY = "key.csv"


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_class()
    parser.add_argument("--deals", type=at_least(1), default=20, metavar="N", help="default: 20")
    parser.add_argument("--seed", type=at_least(0), default=0, metavar="N", help="for other deals")
    parser.add_argument("--pseudonyms", action="store_true", help=f"keep real names to {KEY}")


def run(options: Namespace) -> int:
    """Play the round robin. Raises KitError at the end if any pairing was left out."""
    assignment: Assignment = options.assignment
    tournament = Tournament(assignment, options.seed, options.deals, options.jobs)
    by_wins = tournament.by_wins
    disguised = options.pseudonyms
    export = read_export(assignment, options.export, options.out, options.layout)
    entries = export.entries
    if len(entries) < 2:
        raise KitError(f"A tournament needs two entries or more, and {options.export} has one.")
    pseudonyms = standings.pseudonyms(entries, tournament)  # a missing secret.txt shows here, early
    warned = export.warnings + check_exposure(assignment, options.allow_unconfined)
    folder = output.ResultsFolder(options.out, "tournament", assignment.name)
    folder.prepare([STANDINGS, REPORT, KEY])
    say(export.described())
    say_warnings(warned)

    say_warnings(warning for warning in tournament.admit(entries) if warning not in warned)
    totals, faults = tournament.play(entries)
    names = pseudonyms if disguised else {entry.id: entry.label for entry in entries}
    places = standings.ranked(entries, totals, names, tournament)
    able = [place for place in places if not (place.entry.problem or place.entry.fault)]
    game = None
    if len(able) >= 2:
        game = tournament.sample_game([(place.name, place.entry) for place in able[:2]])

    files = {
        STANDINGS: standings.standings_csv(places, by_wins, disguised),
        REPORT: standings.standings_page(places, tournament, game, disguised, len(faults)),
    }
    if disguised:
        files[KEY] = standings.key_csv(places)
    written = folder.write(files)
    _say_standings(places, by_wins)
    say(f"{written} Keep {KEY} to staff: it says who is who." if disguised else written)
    say_warnings(output.id_warnings(entries) + folder.copy_notices())
    if faults:
        left_out = counted(len(faults), "pairing")
        raise KitError(f"The standings are not final: the kit failed on {left_out}. {faults[0]}")
    return 0


def _say_standings(places: list[standings.Placing], by_wins: bool) -> None:
    games = sum(place.tally.games for place in places) // 2
    say(f"{len(places)} entries, {counted(games, 'game')}.")
    for place in places[:3]:
        say(f"  {place.rank}. {place.name}: {standings.figure(place.value, by_wins)}")
    for place in places:
        if place.tally.forfeits:
            why = "; ".join(f"{mistake} ({reason.games})" for mistake, reason in place.forfeits)
            say(f"{place.name} forfeited {counted(place.tally.forfeits, 'game')}: {why}")
