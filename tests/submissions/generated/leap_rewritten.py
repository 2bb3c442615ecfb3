import calendar

year = int(input("Year: "))
print(f"{year} is a {'leap' if calendar.isleap(year) else 'common'} year")
