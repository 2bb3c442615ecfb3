# score: 0
# says: This is Python 2
# says: print("hello")
# whole file: yes
def main():
    print "hello"
