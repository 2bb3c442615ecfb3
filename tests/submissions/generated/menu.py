items = []
while True:
    choice = input("1 add, 2 undo, 3 show, 0 quit: ")
    if choice == "1":
        items.append(input("Item: "))
    elif choice == "2":
        if len(items) > 0:
            print("Removed", items.pop())
        else:
            print("The list is empty.")
    elif choice == "3":
        for place in range(len(items)):
            print(place + 1, items[place])
    elif choice == "0":
        break
    else:
        print("No such choice.")
print("Bye.")
