"""Question 4 as a beginner might write it, with one Game and one Scorecard."""

from gin import Deck, Game, Ruleset, Scorecard


def play_match(player1, player2, set_points=3):
    card = Scorecard(player1, player2)
    game = Game(card, Deck(), Ruleset(), player1, player2)
    one = two = 0
    while one < set_points and two < set_points:
        while card.total(player1) < 100 and card.total(player2) < 100:
            game.play()
        if card.total(player1) > card.total(player2):
            one += 1
        else:
            two += 1
        print(card)
        card.reset()
    print(f"{player1.name} {one} - {two} {player2.name}")
    return {player1.name: one, player2.name: two}
