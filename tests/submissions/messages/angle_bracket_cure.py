def check_racko(rack):
    return rack[0] 《 rack[1]
