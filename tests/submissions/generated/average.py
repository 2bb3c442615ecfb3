total = 0
count = 0
line = input("Number (or done): ")
while line != "done":
    total += int(line)
    count += 1
    line = input("Number (or done): ")
if count == 0:
    print("No numbers.")
else:
    print("Average:", total / count)
