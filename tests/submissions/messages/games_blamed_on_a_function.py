def check_racko(rack):
    return rack[0] < rack[1] and rack == sorted(rack)


if __name__ == "__main__":
    check_racko([1, 2])
    print("My own game")
