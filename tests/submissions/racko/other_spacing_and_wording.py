# score: 100
# says: spacing or blank lines differ
def ask_for_card(rack):
    print()
    answer = input("Enter the number of the card you want to discard:")
    if answer.strip() not in map(str, rack):
        print("No such card")
        exit(2)
    return int(answer)
