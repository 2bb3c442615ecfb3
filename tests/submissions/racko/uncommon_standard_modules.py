# score: 100
import fractions
import json.tool
import xml.dom.minidom


def show_top_card(pile):
    import statistics

    return statistics.mode(pile[-1:])
