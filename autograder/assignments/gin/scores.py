"""Tell whose number is whose in a score that the student has worded."""

import re

# N is a name and n a number. For each order that leaves no doubt: the places that go together.
ORDERS = {"NnNn": [(0, 1), (2, 3)], "nNnN": [(1, 0), (3, 2)], "NnnN": [(0, 1), (3, 2)]}
UNRELATED = 100  # the distance between a name and a number with a break between them
BREAK = re.compile(r"[.!,;|\n]|\blos[et]|\bbehind|\bneeds?\b")


def swapped_line(text: str, score: dict[str, int]) -> str:
    """Return the line on which each name plainly gets the other's number, or "".

    The last two names and two numbers that stand together are the score. Where neighbouring
    words allow another reading that is as tight, the program has the benefit of the doubt.
    """
    score = {name.lower(): number for name, number in score.items()}
    wanted = {*score, *map(str, score.values())}
    words = [word for word in re.finditer(r"[^\W\d_]+|\d+", text.lower()) if word[0] in wanted]
    fours = [words[start : start + 4] for start in range(len(words) - 3)]
    fours = [four for four in fours if len({word[0] for word in four}) == 4]
    readings = []
    for four in fours:
        overlaps_the_last = four[-1].end() > fours[-1][0].start()
        if overlaps_the_last:
            distance, swapped = _reading(four, score)
            readings.append((distance, swapped, four[0].start()))
    if not readings:
        return ""
    distance, swapped, start = min(readings)
    if not swapped or distance >= UNRELATED:
        return ""
    return text.split("\n")[text.count("\n", 0, start)].strip()


def _reading(four: list[re.Match[str]], score: dict[str, int]) -> tuple[int, bool]:
    """Return how far the names stand from their numbers, and whether those are the wrong ones."""
    order = "".join("N" if word[0] in score else "n" for word in four)
    if order not in ORDERS:  # "North beats South by 3 to 2"
        return 0, False
    distance = 0
    for places in ORDERS[order]:
        gap = four[0].string[four[min(places)].end() : four[max(places)].start()]
        # "South goes down 3-2 to North" has this order too.
        wordy = order == "NnnN" and any(map(str.isalpha, gap))
        if wordy or BREAK.search(gap):
            distance += UNRELATED
        else:
            distance += len(gap.strip(" :='\"()[]"))
    name, number = (four[place][0] for place in ORDERS[order][0])
    return distance, score[name] != int(number)
