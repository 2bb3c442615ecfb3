"""Read deadlines, extensions and the times in a download."""

import contextlib
import re
from datetime import datetime, timedelta, timezone

from autograder.classroom.downloads.layouts import MONTHS
from autograder.classroom.spreadsheets import number

EXAMPLE = "2030-10-05 23:59"
DATE = r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})"
CLOCK = r"(?:[T,\s]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(?:([AP])M)?)?"
ZONE = r"\s*(Z|UTC|(?:UTC)?([-+])(\d\d?):?(\d\d)?)?"
NAMED_MONTHS = [
    r"(?P<day>\d\d?)[- ](?P<month>[A-Z]{3})[A-Z]*[-, ]+(?P<year>\d{4}|\d\d)",
    r"(?P<month>[A-Z]{3})[A-Z.]* (?P<day>\d\d?),? (?P<year>\d{4})",
]
EXCEL_DAY_ZERO, EXCEL_DATES = datetime(1899, 12, 30), 20_000  # no extension is that many days


def read_time(text: str, deadline: bool = False) -> datetime | None:
    """Year first. A deadline lasts to the end of the day or minute that it names."""
    return next(iter(_readings(text, deadline)), None) if re.match(r"\s*\d{4}", text) else None


def extended(due: datetime, text: str) -> datetime | None:
    """A student's own deadline, from days, hours or a date. None unless it has one meaning."""
    amount, unit = re.findall(r"^(.*?)\s*(d|days?|h|hours?|)$", text.strip().lower(), re.S)[0]
    if (count := number(amount)) is not None:
        if not 0 <= count < 10 * EXCEL_DATES:
            return None
        if count < EXCEL_DATES:
            return due + (timedelta(hours=count) if unit[:1] == "h" else timedelta(days=count))
        time = EXCEL_DAY_ZERO + timedelta(minutes=round(count * 24 * 60))
        text = f"{time:%Y-%m-%d %H:%M}" if count % 1 else f"{time:%Y-%m-%d}"
    # Excel rewrites a date as 10/7/2030 or 7/10/2030. Mostly just one is soon after the deadline.
    readings = {alike(time, due) for time in _readings(text, deadline=True)}
    later = [time for time in readings if time >= due]
    return later[0] if len(later) == 1 else None


def alike(time: datetime, other: datetime) -> datetime:
    """`time`, fit to compare with `other`. A time with no zone is on the other's clock."""
    return time if time.tzinfo and other.tzinfo else time.replace(tzinfo=other.tzinfo)


def _readings(text: str, deadline: bool) -> list[datetime]:
    text = " ".join(text.upper().split())
    for pattern in NAMED_MONTHS:
        if (named := re.match(pattern, text)) and (month := named["month"].lower()) in MONTHS:
            day = f"{2000 + int(named['year']) % 100}-{MONTHS.index(month) + 1}-{named['day']}"
            text = day + text[named.end() :]
    match = re.fullmatch(DATE + CLOCK + ZONE, text)
    if not match:
        return []
    one, two, three = map(int, match.groups()[:3])
    hour, minute, second, half, zone, sign, zone_hours, zone_minutes = match.groups()[3:]
    year = three if three > 99 else 2000 + three
    days = [(one, two, three)] if one > 99 else [(year, one, two), (year, two, one)]
    hours = int(hour) % 12 + 12 * (half == "P") if half else int(hour or 23 * deadline)
    clock = hours, int(minute or 59 * deadline), int(second or 59 * deadline)
    offset = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0))
    readings = []
    for date in days:
        with contextlib.suppress(ValueError):
            info = timezone(-offset if sign == "-" else offset) if zone else None
            readings.append(datetime(*date, *clock, tzinfo=info))
    return readings
