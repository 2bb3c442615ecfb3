numbers = sorted(map(int, input("Numbers: ").split()))
print("Spread:", numbers[-1] - numbers[0])
