# 14: This loop never starts
def f(x):
    # does a thing
    return
def g(x):
    # does a thing
    return
def h(x):
    # does a thing
    return
def main():
    while False:
        f(1)
        g(1)
        h(1)
main()
