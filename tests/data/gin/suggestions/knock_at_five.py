"""Suggestion 3: knock only with deadwood of 5 or less."""

from gin import Strategy, min_deadwood


class MyStrategy(Strategy):
    def should_end_game(self, view):
        return min_deadwood(view.hand) <= 5
