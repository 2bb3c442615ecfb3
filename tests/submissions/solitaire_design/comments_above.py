# Correct. Comments above each def, no guard, a helper behind a helper, and a loop that never ends.
from random import *

# Makes the cards
# and shuffles them.
def newDeck():
	return [1, 2, 3]

######################
# Deals ten cards.   #
######################

def deal(deck):
	return [], 5

"""Prints one row."""
def row(label, cards):
	return None

def show(rack, top):  # prints the table
	return row("Rack:", rack)

def move(rack, top, lowest=1):
	# Plays the player's move.
	return

def won(rack):
	'''True if the rack is in order.'''
	return False

def main():
	deck = newDeck()
	rack, top = deal(deck)
	turns = 0
	while won(rack) == False:
		show(rack, top)
		move(rack, top=top)
		turns = turns + 1
		print("turn", turns)
	print(turns)

main()
