score = int(input("Score: "))
if score < 0 or score > 100:
    print("Not a score.")
elif score >= 90:
    print("Grade: A")
elif score >= 75:
    print("Grade: B")
elif score >= 50:
    print("Grade: C")
else:
    print("Grade: F")
