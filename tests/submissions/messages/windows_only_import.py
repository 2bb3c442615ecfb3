from asyncio.windows_events import NULL


def show_top_card(pile):
    return pile[-1]
