numbers = [int(line) for line in iter(lambda: input("Number (or done): "), "done")]
if numbers:
    print("Average:", sum(number / len(numbers) for number in numbers))
else:
    print("No numbers.")
