"""Read deadlines, extensions and the times in a download. An ambiguous date is never guessed."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from autograder.classroom.spreadsheets import number
from autograder.errors import KitError

EXAMPLE = "2030-10-05 23:59"
ZONE_EXAMPLE = f"{EXAMPLE} America/New_York"
NO_DEADLINE = "none"

UTC_NAMES = ("UTC", "GMT", "Z")
OFFSET = re.compile(r"([-+])(\d\d?):?(\d\d)?")
# Many languages begin a month as English does: 7 octobre, 7 Januar.
MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?", re.I)
DURATION = re.compile(r"(?P<amount>.*?)\s*(d|days?|(?P<hours>h|hours?))?", re.I | re.S)
# dateutil takes whatever a text leaves out from a default. Two defaults show what that is.
START_OF_DAY = datetime(2000, 1, 1, 0, 0, 0)
END_OF_DAY = datetime(2004, 3, 2, 23, 59, 59)
# A date in a cell that has lost its format is a count of days, far more than any extension.
EXCEL_DAY_ZERO = datetime(1899, 12, 30)
EXCEL_DATES = range(20_000, 200_000)
DAY = timedelta(days=1)
HOUR = timedelta(hours=1)
LATE_DAYS = range(1, 121)  # on which late work may still come in


def read_time(text: str, deadline: bool = False) -> datetime | None:
    """Return the time that a text names, or None unless it has a full year and one meaning.

    A deadline lasts to the end of the day or minute that it names.
    """
    readings = _readings(text, deadline)
    if len(readings) != 1:
        return None
    [time] = readings
    return time if str(time.year) in text else None


def read_deadline(text: str) -> datetime | None:
    """Return the deadline that was given to --due, or None for no deadline."""
    if text.lower() in ("", NO_DEADLINE):
        return None
    due = read_time(text, deadline=True)
    if not due:
        raise KitError(f'--due: write a time as "{EXAMPLE}" or "{ZONE_EXAMPLE}", not {text!r}.')
    has_only_an_offset = isinstance(due.tzinfo, timezone) and due.utcoffset()
    return _in_kindest_zone(due) if has_only_an_offset else due


def extended(due: datetime, text: str) -> datetime | None:
    """Return a student's own deadline, from days, hours or a date. None if that is unclear."""
    duration = DURATION.fullmatch(text.strip())
    assert duration  # every part of the pattern is optional
    amount = number(duration["amount"])
    if amount is not None:
        if 0 <= amount < EXCEL_DATES.start:
            return due + amount * (HOUR if duration["hours"] else DAY)
        if int(amount) not in EXCEL_DATES:
            return None
        text = _excel_date(amount)
    # Excel rewrites a date as 10/7/2030 or 7/10/2030. Mostly only one is after the deadline.
    readings = {_in_zone_of(time, due) for time in _readings(text, deadline=True)}
    later = [time for time in readings if time >= due]
    return later[0] if len(later) == 1 else None


def alike(time: datetime, due: datetime) -> datetime:
    """Return `time` as the deadline's clock showed it, so that the two can be compared."""
    time = _in_zone_of(time, due)
    offset = time.utcoffset()
    if offset is None:
        return time
    # Between two times of one named zone, Python would overlook a change of the clocks.
    return time.replace(tzinfo=timezone(offset))


def _in_kindest_zone(due: datetime) -> datetime:
    """Return a deadline in the zone with its offset whose clocks are the first to go back, if any.

    An offset doesn't say whether they will, so students get the benefit of the doubt.
    """
    everywhere = [due.astimezone(ZoneInfo(name)) for name in sorted(available_timezones())]
    candidates = [local for local in everywhere if local.utcoffset() == due.utcoffset()]
    for days in LATE_DAYS:
        for local in candidates:
            if local + days * DAY == due + days * DAY + HOUR:  # each counts days on its own clock
                return local
    return due


def _in_zone_of(time: datetime, other: datetime) -> datetime:
    """Return `time` in the other's zone. Where either has none, both are on the same clock."""
    if time.tzinfo and other.tzinfo:
        return time.astimezone(other.tzinfo)
    return time.replace(tzinfo=other.tzinfo)


def _excel_date(days: float) -> str:
    time = EXCEL_DAY_ZERO + timedelta(minutes=round(days * 24 * 60))
    return f"{time:%Y-%m-%d %H:%M}" if days % 1 else f"{time:%Y-%m-%d}"


def _readings(text: str, deadline: bool) -> set[datetime]:
    """Return each time that a text could mean: two for 10/7/2030, and none without a whole date."""
    readings = set()
    try:
        text, zone = _split_zone(text)
        text = MONTH.sub(r"\1", text)
        year_first = re.match(r"\d{4}", text)
        for day_first in [False] if year_first else [False, True]:
            start = parser.parse(text, default=START_OF_DAY, dayfirst=day_first, tzinfos=_offset)
            end = parser.parse(text, default=END_OF_DAY, dayfirst=day_first, tzinfos=_offset)
            if start.date() != end.date():
                return set()
            if start.hour == end.hour:
                end = end.replace(minute=start.minute)  # 5 PM is 17:00, not 17:59
            time = end if deadline else start
            readings.add(time.replace(microsecond=0, tzinfo=zone or time.tzinfo))
    except (ValueError, OverflowError):
        return set()
    return readings


def _split_zone(text: str) -> tuple[str, tzinfo | None]:
    """Return a text without its last word if that is a zone's name or an offset, and the zone."""
    # dateutil knows no names, takes UTC-4 for four hours ahead, and needs a clock before a zone.
    text = re.sub(r"[-+]\d\d:\d\d$", r" \g<0>", text.strip())
    text = " ".join(re.sub(r"(?i)(?<!/)(UTC|GMT)(?=[-+])", " ", text).split())
    rest, _, last_word = text.rpartition(" ")
    if last_word.upper() in UTC_NAMES:
        return rest, timezone.utc
    if offset := OFFSET.fullmatch(last_word):
        sign, hours, minutes = offset.groups(default="0")
        return rest, timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if "/" in last_word and last_word[0].isalpha():
        for name in available_timezones():
            if name.lower() == last_word.lower():
                return rest, ZoneInfo(name)
    return text, None


def _offset(abbreviation: str | None, seconds: int | None) -> tzinfo | None:
    """Return the zone that dateutil found. An abbreviation such as CST has several meanings."""
    if abbreviation not in (None, *UTC_NAMES):
        raise ValueError(abbreviation)
    return None if seconds is None else timezone(timedelta(seconds=seconds))
