# 40: can never run
def a1(x):
    "first part"
    return
def a2(x):
    "second part"
    return
def a3(x):
    "third part"
    return
def main():
    n = 0
    while n < 3:
        n += 1
        if 1 > 2:
            a1(n)
            a2(n)
            a3(n)
main()
