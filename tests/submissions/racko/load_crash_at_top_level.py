# score: 0
# says: NameError
# says: DECK_SIZE = CARDS + 1
# whole file: yes
DECK_SIZE = CARDS + 1
