# 10: should ask for a slot, but it ended
import random
d=list(range(1,41))
random.shuffle(d)
print("Rack:",d[:10])
print("Discard:",d[10])
input()
print("Turns: 0")
