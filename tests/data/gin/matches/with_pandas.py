"""Question 4 through scorecard.score, with a new Scorecard for each set."""

from gin import Deck, Game, Ruleset, Scorecard


def play_match(player1, player2, set_points=3):
    won = {player1.name: 0, player2.name: 0}
    while max(won.values()) < set_points:
        card = Scorecard(player1, player2)
        while not (card.score.groupby("winner")["points"].sum() >= 100).any():
            Game(card, Deck(), Ruleset(), player1, player2).play()
        sums = card.score.groupby("winner")["points"].sum()
        for name in won:
            won[name] += (sums.reindex([name], fill_value=0) >= 100).sum()
        print(card.score)
    print("FINAL", {name.upper(): int(sets) for name, sets in won.items()})
    return won
