items = []
while (choice := input("1 add, 2 undo, 3 show, 0 quit: ")) != "0":
    match choice:
        case "1":
            items = [*items, input("Item: ")]
        case "2":
            print(f"Removed {items[-1]}" if items else "The list is empty.")
            items = items[:-1]
        case "3":
            for number, item in enumerate(items, 1):
                print(number, item)
        case _:
            print("No such choice.")
print("Bye.")
