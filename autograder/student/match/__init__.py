"""Two-player games between strategies. An assignment's game.py supplies the rules."""
