"""Question 4 with totals of its own, new objects for every hand, and seats that change."""

import copy
from collections import Counter

from gin import Deck, Game, Ruleset, Scorecard


def play_match(player1, player2, set_points=3):
    players = [copy.deepcopy(player1), copy.deepcopy(player2)]
    sets, points = Counter({player.name: 0 for player in players}), Counter()
    while set_points not in sets.values():
        players.reverse()
        game = Game(Scorecard(*players), Deck(), Ruleset(), *players)
        win = game.play()
        print("The last discard was", game.discard_pile[-1])
        if win:
            points[win.winner.name] += win.points
            if points[win.winner.name] > 99:
                sets[win.winner.name] += 1
                print(*(f"{total} for {name}" for name, total in points.items()), sep=" | ")
                points.clear()
    (winner, most), (loser, least) = sets.most_common()
    print(f"{winner} beats {loser} by {most} sets to {least}!")
    return sets
