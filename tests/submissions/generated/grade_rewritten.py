def letter(score):
    for least, name in [(90, "A"), (75, "B"), (50, "C")]:
        if score >= least:
            return name
    return "F"


mark = int(input("Score: "))
print("Grade: " + letter(mark) if mark in range(101) else "Not a score.")
