bill = float(input("Bill: "))
percent = {"good": 18, "bad": 10}[input("Service (good/bad): ").lower().strip()]
print("Tip: $%.2f" % (bill * percent / 100))
print("Total: $%.2f" % (bill * (100 + percent) / 100))
