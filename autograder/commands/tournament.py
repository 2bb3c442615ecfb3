"""`racko-kit tournament`"""

from argparse import Namespace

from autograder.classroom import output
from autograder.classroom.downloads.export import read_export
from autograder.classroom.tournament import standings
from autograder.classroom.tournament.round_robin import Tournament
from autograder.commands.arguments import Parser, at_least
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.results.views.terminal import say
from autograder.results.views.words import counted


def add_arguments(parser: Parser) -> None:
    parser.add_class()
    parser.add_argument("--deals", type=at_least(1), default=20, metavar="N", help="default: 20")
    parser.add_argument("--seed", type=at_least(0), default=0, metavar="N", help="for other deals")
    parser.add_argument("--pseudonyms", action="store_true", help="keep real names to key.csv")


def run(options: Namespace) -> int:
    assignment: Assignment = options.assignment
    tournament = Tournament(assignment, options.seed, options.deals, options.jobs)
    by_wins, disguised = tournament.by_wins, options.pseudonyms
    export = read_export(assignment, options.export, options.out, vars(options).get("layout"))
    entries = export.entries
    if len(entries) < 2:
        raise KitError(f"A tournament needs two entries or more, and {options.export} has one.")
    aliases = standings.pseudonyms(entries, tournament)  # a missing secret.txt shows here, early
    output.prepare(options.out, ["standings.csv", "report.html", "key.csv"])
    say(export.described())
    output.warn(export.warnings)

    output.warn(tournament.admit(entries))
    totals, faults = tournament.play(entries)
    names = aliases if disguised else {entry.id: entry.label for entry in entries}
    places = standings.ranked(entries, totals, names, tournament)
    leaders = [(p.name, p.entry) for p in places if not (p.entry.problem or p.entry.fault)][:2]
    game = tournament.show(leaders) if len(leaders) == 2 else None

    page = standings.standings_page(places, tournament, game, disguised, len(faults))
    files = {"standings.csv": standings.standings_csv(places, by_wins, disguised)}
    files |= {"report.html": page, **({"key.csv": standings.key_csv(places)} if disguised else {})}
    written = output.write_all(options.out, files)
    games = len(entries) * (len(entries) - 1) * options.deals - 2 * options.deals * len(faults)
    say(f"{len(entries)} entries, {counted(games, 'game')}.")
    for place in places[:3]:
        say(f"  {place.rank}. {place.name}: {standings.figure(place.value, by_wins)}")
    for place in places:
        if place.tally.forfeits:
            why = "; ".join(f"{mistake} ({each.games})" for mistake, each in place.forfeits)
            say(f"{place.name} forfeited {counted(place.tally.forfeits, 'game')}: {why}")
    say(written + (" Keep key.csv to staff: it says who is who." if disguised else ""))
    output.warn(output.id_warnings(entries))
    if faults:
        broken = counted(len(faults), "pairing")
        raise KitError(f"The standings are not final: the kit failed on {broken}. {faults[0]}")
    return 0
