left = int(input("Cents: "))
for name, worth in {"quarters": 25, "dimes": 10, "nickels": 5, "pennies": 1}.items():
    coins, left = divmod(left, worth)
    if coins:
        print(coins, name)
