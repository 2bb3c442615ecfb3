"""Suggestion 4: end the hand only with gin."""

from gin import Strategy, min_deadwood


class MyStrategy(Strategy):
    def should_end_game(self, view):
        return min_deadwood(view.hand) == 0
