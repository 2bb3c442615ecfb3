print '''Hello
player'''
