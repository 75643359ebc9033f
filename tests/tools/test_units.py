import pytest

from tools import ToolError
from tools.dates import dates
from tools.units import is_conversion, units


@pytest.mark.parametrize(
    ("amount", "unit", "to", "expected"),
    [
        (5, "miles", "km", "5 mile = 8.04672 kilometer"),
        (5, "Miles", "KM", "= 8.04672 kilometer"),
        (212, "F", "C", "= 100 degree_Celsius"),
        (32, "°F", "degrees Celsius", "= 0 degree_Celsius"),
        (60, "miles per hour", "km/h", "= 96.56064 "),
        (2, "nautical miles", "m", "= 3704 meter"),
        (100, "square feet", "m²", "= 9.290304 "),
        (1, "m3", "litres", "= 1000 liter"),
        (2, "gb", "mb", "= 2000 megabyte"),
        (1, "GiB", "bytes", "= 1073741824 byte"),
        (8, "fl oz", "ml", "= 236.5882 milliliter"),
        (3, "斤", "kg", "= 1.5 kilogram"),
    ],
)
def test_it_converts(amount, unit, to, expected):
    assert expected in units(amount, unit, to)


@pytest.mark.parametrize(
    ("unit", "cause"),
    [("kg", "different things"), *((u, "Unknown unit") for u in ("euro", "", "m/", "m**9**9**9"))],
)
def test_it_says_why_it_cannot(unit, cause):
    with pytest.raises(ToolError, match=cause):
        units(1, unit, "km")


def test_the_examples_are_true():
    assert all(units(**example.arguments) == example.result for example in units.examples)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("days until 1 March", [dates]),
        ("9:00 Berlin in Tokyo", [dates]),
        ("离国庆还有几天", [dates]),
        ("5 miles in km", [units]),
        ("3斤是多少克", [units]),
        ("Who won the 2018 World Cup?", []),
        ("Name 3 things to see in Rome", []),
        ("A shelf holds 12 jars. How many jars are on 7 shelves?", []),
        ("讲个笑话", []),
    ],
)
def test_a_small_model_is_offered_them_only_when_the_query_calls_for_one(query, expected):
    assert [tool for tool in (dates, units) if tool.suits(query)] == expected


@pytest.mark.parametrize(
    ("amount", "unit", "to", "expected"),
    [
        (100, "mbps", "MB/s", 12.5),
        (100, "Mbps", "MBps", 12.5),
        (8, "Gb", "GB", 1),
        (1, "gib", "mib", 1024),
        (100, "kmph", "mph", 62.137),
        (100, "KM/H", "MPH", 62.137),
        (60, "rpm", "Hz", 1),
        (1, "Hz", "rad/s", 6.2832),
        (500, "Calories", "kJ", 2092),
        (10, "NM", "km", 18.52),
        (10, "nm", "m", 1e-8),
        (10, "Nm", "ft-lb", 7.3756),
        (500, "MG", "G", 0.5),
        (2, "ML", "m3", 2000),
        (1, "MW", "mW", 1e9),
        (2, "Min", "s", 120),
        (1, "US gallon", "L", 3.7854),
        (1, "imperial gallons", "L", 4.5461),
        (1, "UK fl oz", "ml", 28.413),
        (1, "kwh", "MJ", 3.6),
        (30, "mpg", "km/L", 12.754),
        (30, "mpg", "L/100km", 7.8405),
        (5, "l/100 km", "UK mpg", 56.496),
        (1, "Ml", "m3", 1000),
        (1, "Mgal", "L", 3_785_412),
        (1, "Mgal/day", "m3/h", 157.73),
        (1, "Mpsi", "GPa", 6.8948),
        (1, "Mtoe", "TWh", 11.63),
        (1, "Mha", "km2", 10_000),
        (1, "MMBtu", "GJ", 1.0551),
        (1, "kiloBtu", "MJ", 1.0551),
        (1, "megapound", "t", 453.59),
        (180, "°", "rad", 3.1416),
        (1, "Btu/lb degF", "J/kg K", 4186.8),
    ],
)
def test_it_reads_units_as_people_type_them(amount, unit, to, expected):
    figure = units(amount, unit, to).split("= ")[1].split()[0]
    assert float(figure) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("unit", "to", "cause"),
    [
        ("ML", "cups", "full name"),
        ("g", "Mg", "full name"),
        ("NM", "um", "full name"),
        ("Ml", "L", "megaliter or milliliter"),
        ("Ms", "s", "megasecond or millisecond"),
        ("Mbbl", "L", "a thousand or a million"),
        ("MBtu/h", "kW", "a thousand or a million"),
        ("mt", "kg", "full English name"),
        ("MBtu", "J", "full English name"),
        ("mb/s", "MB/s", "bits or bytes"),
        ("MBPS", "MB/s", "bits or bytes"),
        ("Mbps", "MHz", "different things"),
    ],
)
def test_an_unclear_unit_is_refused_but_is_still_a_conversion(unit, to, cause):
    with pytest.raises(ToolError, match=cause):
        units(250, unit, to)
    assert is_conversion(f"250 {unit} in {to}")


@pytest.mark.parametrize(
    ("unit", "to", "note"),
    [("gallon", "L", "US measure"), ("calories", "J", "small"), ("month", "days", "365.25")],
)
def test_it_says_which_unit_of_that_name_it_took(unit, to, note):
    assert note in units(1, unit, to)


def test_a_capital_alone_makes_no_prefix():
    assert units(1, "L/Min", "gal/Min").startswith("1 liter / minute")


def test_what_has_no_value_is_a_plain_error():
    with pytest.raises(ToolError, match="above 0"):
        units(0, "mpg", "L/100km")
    with pytest.raises(ToolError, match="Unknown unit"):
        units(1, "dB/m", "dB/km")
