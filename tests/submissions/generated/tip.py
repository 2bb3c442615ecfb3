bill = float(input("Bill: "))
service = input("Service (good/bad): ").strip().lower()
rate = 0.1
if service == "good":
    rate = 0.18
print(f"Tip: ${bill * rate:.2f}")
print(f"Total: ${bill + bill * rate:.2f}")
