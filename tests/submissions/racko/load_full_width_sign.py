# score: 0
# says: ＜ (fullwidth less-than sign)
# says: type a plain <
# whole file: yes
def check_racko(rack):
    return rack[0] ＜ rack[1]
