dots = int(input("Height: "))
line = "#"
while dots != 0:
    dots -= 1
    print("." * dots + line)
    line += "##"
