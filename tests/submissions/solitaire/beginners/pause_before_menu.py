# 95: Hit enter when you're ready
import random, os, time

def ask(q, options):
    print(q)
    answer = int(input("> "))
    if answer in options:
        return answer
    print("Oops,", answer, "won't work.")
    input("(press Enter to try again)")
    return ask(q, options)

def main():
    print("R A C K - O")
    input()
    cards = list(range(1, 41))
    random.shuffle(cards)
    rack = cards[30:]
    del cards[30:]
    turns = 0
    while rack != sorted(rack):
        os.system("cls")
        random.shuffle(cards)
        print("Rack:", " ".join(str(c) for c in rack))
        print("Discard:", cards[-1])
        input("Hit enter when you're ready...")
        c = ask("1) take\n2) draw\n0) quit", [0, 1, 2])
        if c == 0:
            break
        if c == 2:
            time.sleep(0.5)
            print("Drawn:", cards[-2])
        s = ask("Which one do you replace?", range(2 - c, 11))
        if s:
            rack[s - 1], cards[-c] = cards[-c], rack[s - 1]
        turns += 1
    print("Turns:", turns)

main()
