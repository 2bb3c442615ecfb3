# 95: `Discard:` must start its line
import random
deck = list(range(1, 41))
random.shuffle(deck)
rack = []
while len(rack) < 10:
    rack.append(deck.pop(0))
turn = 0
playing = True
while playing:
    up = deck.pop(0)
    print(f"Turn {turn} | Rack: {rack} | Discard: {up} | Cards in deck: {len(deck)}")
    ok = False
    while not ok:
        choice = int(input("Take it (1), draw (2) or quit (0)? "))
        ok = choice in (0, 1, 2)
        if not ok:
            print("Try again.")
    if choice == 0:
        playing = False
    else:
        card = up
        if choice == 2:
            deck.append(up)
            card = deck.pop(0)
            print("Card drawn:", card)
        slot = int(input("Slot? "))
        while not (1 <= slot <= 10 or (slot == 0 and choice == 2)):
            slot = int(input("Bad slot. Slot? "))
        if slot:
            deck.append(rack.pop(slot - 1))
            rack.insert(slot - 1, card)
        else:
            deck.append(card)
        random.shuffle(deck)
        turn += 1
        if sorted(rack) == rack:
            playing = False
print("Total turns:", turn)
