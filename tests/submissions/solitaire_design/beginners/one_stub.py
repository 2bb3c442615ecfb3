# 25: main has no game loop
def f():
    # does the game
    return
def main():
    f()
main()
