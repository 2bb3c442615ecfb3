"""Rack-O with the four extra challenges: a best score, several players, computers, and a setup.

It builds on racko.py, which must be in the same folder. Alone, you play by the solitaire rules.
With several players, the discard pile grows, and is reshuffled only when the deck runs out.
"""

from racko import (
    DRAW,
    HIGHEST_CARD,
    NO_SLOT,
    QUIT,
    RACK_SIZE,
    TAKE,
    ask_number,
    deal_rack,
    draw_card,
    in_order,
    make_deck,
    reshuffle,
    show_row,
    show_table,
    swap,
    take_face_up,
)

MOST_PLAYERS = 3  # a fourth rack would leave no card to draw
BEST_SCORE_FILE = "best_score.txt"
NO_SCORE = 0


def read_best_score() -> int:
    """Return the fewest turns of any win, or NO_SCORE if the file is missing or damaged."""
    try:
        with open(BEST_SCORE_FILE, encoding="utf-8-sig") as file:
            return max(int(file.read()), NO_SCORE)
    except (OSError, ValueError):
        return NO_SCORE


def record_win(turns: int) -> None:
    """Save the score if it is the best so far, and say what the best is."""
    best = read_best_score()
    if best != NO_SCORE and best <= turns:
        print("Best score:", best)
        return
    print("That is a new best score!")
    try:
        with open(BEST_SCORE_FILE, "w", encoding="utf-8") as file:
            print(turns, file=file)
    except OSError:
        print(f"It could not be saved in {BEST_SCORE_FILE}.")


def home_slot(card: int) -> int:
    """Return the slot where the card belongs: 1 for cards 1 to 4, 2 for 5 to 8, and so on."""
    return (card - 1) * RACK_SIZE // HIGHEST_CARD + 1


def computer_slot(card: int, rack: list[int]) -> int:
    """Return the card's home slot, or NO_SLOT if the card that is there is at home too."""
    slot = home_slot(card)
    if home_slot(rack[slot - 1]) == slot:
        return NO_SLOT
    return slot


def computer_turn(rack: list[int], deck: list[int], discard: list[int]) -> None:
    """Take the face-up card if it helps. If not, draw, and keep that card if it helps."""
    if computer_slot(discard[-1], rack) != NO_SLOT:
        card = discard.pop()
        print(f"The computer takes the {card}.")
    else:
        card = deck.pop()
        print("The computer draws.")
    slot = computer_slot(card, rack)
    if slot == NO_SLOT:
        discard.append(card)
    else:
        swap(card, slot, rack, discard)
    print(f"It discards the {discard[-1]}.")


def human_turn(rack: list[int], deck: list[int], discard: list[int]) -> bool:
    """Play one turn, and return True. Return False if the player quits instead."""
    show_table(rack, discard)
    choice = ask_number("1 takes the face-up card, 2 draws, 0 quits: ", QUIT, DRAW)
    if choice == TAKE:
        take_face_up(rack, discard)
    elif choice == DRAW:
        draw_card(rack, deck, discard)
    return choice != QUIT


def play(racks: list[list[int]], humans: int, deck: list[int]) -> list[int]:
    """Play until a rack is in order or someone quits. Return how many turns each player had."""
    discard = [deck.pop()]
    turns = [0] * len(racks)
    player = 0
    while find_winner(racks) is None:
        print(f"\nPlayer {player + 1} to play.")
        if player >= humans:
            computer_turn(racks[player], deck, discard)
        elif not human_turn(racks[player], deck, discard):
            break
        turns[player] += 1
        if len(racks) == 1 or len(deck) == 0:
            reshuffle(deck, discard)
        player = (player + 1) % len(racks)
    return turns


def find_winner(racks: list[list[int]]) -> int | None:
    """Return the position of the first rack that is in order, or None."""
    for player in range(len(racks)):
        if in_order(racks[player]):
            return player
    return None


def main() -> None:
    """Ask who is playing, and play one game. The people go first."""
    players = ask_number(f"How many players, 1 to {MOST_PLAYERS}? ", 1, MOST_PLAYERS)
    humans = players - ask_number("How many of them are computers? ", 0, players)
    deck = make_deck()
    racks = []
    for _ in range(players):
        racks.append(deal_rack(deck))
    turns = play(racks, humans, deck)
    winner = find_winner(racks)
    print()
    if winner is None:
        print("Turns:", min(turns))
        return
    show_row("Rack:", racks[winner])
    print(f"Rack-O! Player {winner + 1} wins.")
    print("Turns:", turns[winner])
    # Neither a computer's win nor a rack dealt in order is a score to beat.
    if winner < humans and turns[winner] > 0:
        record_win(turns[winner])


if __name__ == "__main__":
    main()
