numbers = [int(word) for word in input("Numbers: ").split()]
largest = numbers[0]
smallest = numbers[0]
for number in numbers:
    if number > largest:
        largest = number
    if number < smallest:
        smallest = number
print("Spread:", largest - smallest)
