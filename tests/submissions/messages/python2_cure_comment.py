card = 3
print card  # show it
