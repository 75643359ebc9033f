"""The `units` tool: conversions between units of measure, by Pint.

Pint reads any prefix on any unit, so that kmph is a thousand miles an hour. Each word is therefore
looked up here, and Pint is given only its own full names.
"""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Any

from tools.definition import Example, ToolError, tool

if TYPE_CHECKING:
    from pint import UnitRegistry

# What people mean, where Pint has another unit or none. Those in lower case match in any case.
_SPELLINGS = """
NM=nmi Nm=newton_meter MG=mg MM=mm MS=ms MAh=mAh MWH=MWh Mwh=MWh Pt=pint Qt=quart Cal=kcal Cals=kcal
Calorie=kcal Calories=kcal kmph=kph kmh=kph gm=gram gms=gram kms=km cms=cm fl_oz=floz rev=turn
centigrade=degC kw=kW kwh=kWh wh=Wh gw=GW gwh=GWh w=W j=J kj=kJ hz=Hz khz=kHz mhz=MHz ghz=GHz
pa=Pa hpa=hPa kpa=kPa mpa=MPa mah=mAh v=V kv=kV mmhg=mmHg inhg=inHg btu=Btu db=dB
MMBtu=megaBtu
"""
_ALIASES = dict(pair.split("=") for pair in _SPELLINGS.split())
# These take any prefix. Others take µ, k, M and G, so that mt is no millitonne, and those in
# _LARGE every prefix above k.
_METRIC = re.compile(
    "meter.*|gram|second|liter|ampere.*|kelvin|mol.*|hertz|newton|pascal|bar|torr|joule|calorie"
    "|watt.*|.*volt.*|coulomb|farad|ohm|siemens|henry|tesla|gauss|weber|lumen|lux|candela|radian"
    "|arcsecond|gray|sievert|rem|becquerel|curie|poise|stokes|katal|dalton|barn|tex"
    "|degree|standard_atmosphere"
)
_LARGE = re.compile(
    "(mega|giga|tera|peta|exa|zetta|yotta|..bi) (bit|byte|baud|metric_ton|.*year|parsec)"
)
_AMBIGUOUS = {
    r"\b[kmgt]b ?/ ?s|\b[KMGT]BPS": "bits or bytes. Write it like Mbit/s or MB/s",
    # In American trade, the M of these is the Roman thousand.
    r"\bM(Btu|BTU|btu|bbl|lb|therm)s?\b": "a thousand or a million. "
    "Write its full English name, like kiloBtu or megapound",
}
_REWRITES = (
    (r"^°$", "degree"),
    (r"^(?:deg(?:ree)?s?|°) (?=[cfkr])", ""),
    (r"^l(?:it(?:er|re)s?)? ?(?:/|per) ?100 ?km$", "liter_per_hundred_km"),
    (r"\*\*", "^"),
    (r"\b(?:sq|square) (\w+)|(\w+) squared", r"\1\2^2"),
    (r"\b(?:cu|cubic) (\w+)|(\w+) cubed", r"\1\2^3"),
    (r"(?<=[a-z])[-·](?=[a-z])|(?<=[a-z])\.(?: |$)", " "),
)
_DATA = re.compile(r"(?i)([kmgtp]i?|(?=bps))(b|bit|byte)(?:s|(ps))?")
# Often typed for a far smaller unit, so taken as written only beside a unit of about their size.
_SLIPS = {
    "M[Ll]": "megaliter or milliliter",
    "Mg": "megagram or milligram",
    "Mm": "megameter or millimeter",
    "Ms": "megasecond or millisecond",
    "MA": "megaampere or milliampere",
    "NM": "nautical mile or nanometer",
}
_SIMILAR_SIZE = 10_000
_US = "(mile_per_)?gallon|quart|pint|cup|gill|fluid_ounce|(tea|table)spoon|bushel|ton|hundredweight"
_NOTES = {
    rf"\b({_US})\b": "US measure",
    r"\bbarrel": "31.5 US gallons, unlike oil_barrel",
    r"\bcalorie": "the small calorie, unlike the kcal of food",
    r"\b(year|month)\b": "years of 365.25 days",
}
_DEFINITIONS = (
    "mile_per_gallon = mile / gallon = mpg",
    "UK_mile_per_gallon = mile / imperial_gallon",
    "liter_per_hundred_km = liter / (100 * kilometer)",
    "newton_meter = newton * meter",
    "jin = 500 gram = _ = 斤",
    "liang = 50 gram = _ = 两",
    "li = 500 meter = _ = 里",
    "chi = meter / 3 = _ = 尺",
    "mu = hectare / 15 = _ = 亩",
)

_MEASURE = r"(?:平方|立方)?[公英海千厘毫摄华]?氏?[里米斤克磅升尺寸度两亩顷吨]"
_CONVERSION = re.compile(
    r"(?:convert |what(?: is|'s) )?-?\d[\d.,]* ?(?P<unit>[^\d\s]\S*(?: \S+){0,2}?) (?:in|to|into) "
    rf"(?P<to>\S+(?: \S+){{0,2}})|\d[\d.]* ?{_MEASURE}(?:是|等于|合|换算成)(?:多少|几)?{_MEASURE}",
    re.IGNORECASE,
)
_CUE = (
    r"(?<![\d:])\d[\d.,]* ?[^\d\s:]+( \w+)? (in|to|into) \S+( \w+)?$|\bconvert \d"
    r"|\bhow many \w+ (are |is )?(there )?in\b"
    rf"|换算|{_MEASURE}(是|等于|合|有)(多少|几){_MEASURE}"
)
_EXAMPLES = tuple(
    Example(query, {"amount": amount, "unit": unit, "to": to}, result, answer)
    for query, amount, unit, to, result, answer in (
        ("12 feet in metres", 12, "feet", "metres", "12 foot = 3.6576 meter", "It is 3.6576 m."),
        ("Convert 3 kg to pounds", 3, "kg", "lb", "3 kilogram = 6.613868 pound", "It is 6.61 lb."),
        (
            "How many cups in 2 pints?",
            2,
            "pints",
            "cups",
            "2 pint = 4 cup; read as US measure",
            "There are 4 cups.",
        ),
        ("8英寸是多少厘米？", 8, "inch", "cm", "8 inch = 20.32 centimeter", "是 20.32 厘米。"),
    )
)


@tool(examples=_EXAMPLES, cue=_CUE)
def units(amount: float, unit: str, to: str) -> str:
    """Convert an amount from one unit of measure to another, such as miles to km.

    Name units in English: kg, degF, km/h, m^2, GiB, jin, mu. Gallons, pints and tons are US ones
    unless written imperial_gallon or tonne. It knows no currencies.
    """
    pairs = [*product(_readings(unit, strict=True), _readings(to, strict=True))]
    source, target = next((pair for pair in pairs if _are_convertible(*pair)), pairs[0])
    for text, own, other in ((unit, source, target), (to, target, source)):
        for slip, names in _SLIPS.items():
            if re.search(rf"\b{slip}\b", text) and _convert(1, own, other) > _SIMILAR_SIZE:
                raise ToolError(f"'{text}' is unclear. Write its full name: {names}.")
    converted = _convert(amount, source, target)
    if "degree_" in f"{source}{target}":  # the offsets leave 5e-14 where there should be 0
        converted = round(converted, 10) + 0.0
    result = f"{amount:.15g} {source} = {_rounded(converted)} {target}"
    notes = [note for pattern, note in _NOTES.items() if re.search(pattern, result)]
    return f"{result}; read as {' and '.join(notes)}" if notes else result


def is_conversion(query: str) -> bool:
    """Whether the query asks for one conversion and nothing else. `2 tickets to Rome` does not."""
    if not (found := _CONVERSION.fullmatch(query[:100].strip(" ?？.。"))):
        return False
    if not found["unit"]:  # in Chinese, where the pattern itself names the units
        return True
    try:
        pairs = product(*(_readings(found[side], strict=False) for side in ("unit", "to")))
        return any(_are_convertible(*pair) for pair in pairs)
    except ToolError:
        return False


def _are_convertible(source: Any, target: Any) -> bool:
    return source.is_compatible_with(target) or _is_inverse(source, target)


def _is_inverse(source: Any, target: Any) -> bool:
    """Whether one is fuel for a distance, and the other distance for fuel."""
    return "per_hundred_km" in f"{source}{target}" and bool((source * target).dimensionless)


def _convert(amount: float, source: Any, target: Any) -> float:
    registry = _registry()
    if _is_inverse(source, target):
        if not amount:
            raise ToolError(f"0 {source} has no value in {target}. Give an amount above 0.")
        return float(1 / registry.convert(amount, source, target**-1))
    # To Pint, bits and radians are plain numbers: 1 Hz would be 1 bit/s, and 1 radian a second.
    if "radian" in (unmatched := str(registry.get_root_units(source / target, False)[1])):
        source, target = (u * registry.turn if "hertz" in str(u) else u for u in (source, target))
        unmatched = str(registry.get_root_units(source / target, False)[1])
    if not re.search("radian|bit", unmatched):
        with suppress(TypeError):  # as from a difference of temperature to a temperature
            return float(registry.convert(amount, source, target))
    raise ToolError(f"Cannot convert {source} to {target}: they measure different things.")


def _readings(text: str, strict: bool) -> list[Any]:
    """The unit as written, and then whatever its case. If `strict`, none that would be a guess."""
    name = " ".join(unicodedata.normalize("NFKC", text[:100]).replace("−", "-").split())
    for pattern, problem in _AMBIGUOUS.items():
        if strict and re.search(pattern, name):
            raise ToolError(f"'{name}' could be {problem}.")
    name = re.sub(r"(?i)^(?:deg(?:ree)?s? ?|° ?)?([cfk])$", lambda c: f"deg{c[1].upper()}", name)
    for pattern, replacement in _REWRITES:
        name = re.sub(pattern, replacement, name, flags=re.IGNORECASE)
    readings, as_formula = [], re.split("([/*])", re.sub("(?i) per ", "/", name))
    for parts, any_case in product(([name], as_formula), (False, True)):
        with suppress(Exception):  # Pint fails in many ways, all meaning "no such unit"
            terms = (p if p in ("/", "*") else f"({_term(p, any_case, strict)})" for p in parts)
            unit = _registry().parse_units("".join(terms))
            _registry().get_dimensionality(unit)  # fails for the likes of dB/m
            readings.append(unit)
    if not readings:
        raise ToolError(f"Unknown unit '{text[:60]}'. Write its full English name, like kilometer.")
    return readings


def _term(text: str, any_case: bool, strict: bool) -> str:
    """A product of units in Pint's names: "nautical miles" is one, and "N m^2" two."""
    words = text.split()
    with suppress(LookupError):
        return _name("_".join(words), any_case, strict)
    powers = [re.fullmatch(r"(.+?)(?:\^?(-?[1-4]))?", word) for word in words]
    if not words or (words[1:] and words[0].lower() == "us"):
        raise LookupError(text)
    return "*".join(f"{_name(p[1], any_case, strict)}**{p[2] or 1}" for p in powers if p)


def _name(word: str, any_case: bool, strict: bool) -> str:
    """Pint's name for one unit. Raises LookupError if it has none."""
    if data := _DATA.fullmatch(word):  # Mb and mbps are bits, but mb is how people type MB
        is_bit = data[2].lower() == "bit" or (data[2] == "b" and (data[3] or not word.islower()))
        prefix = data[1].capitalize().replace("K", "K" if data[1][1:] else "k")
        return f"({prefix}{'bit' if is_bit else 'byte'}{'/second' if data[3] else ''})"
    system = re.fullmatch(r"(?i)(?:(u\.?s)|uk|imp|imperial|british)_(.+)", word)
    if system and not _registry().parse_unit_name(word.lower() if any_case else word):
        with suppress(LookupError):
            name = _name(system[2], True, strict)
            if not system[1] or re.fullmatch(_US, name):
                word, any_case = name if system[1] else f"UK_{name}", False
    word = _ALIASES.get(word) or (_ALIASES.get(word.lower(), word.lower()) if any_case else word)
    # Min is a minute with a capital, not a million inches.
    is_plain = any(not prefix for prefix, _, _ in _registry().parse_unit_name(word.lower()))
    prefixes = ("micro", "kilo") if is_plain else ("micro", "kilo", "mega", "giga")
    for prefix, name, _ in _registry().parse_unit_name(word):
        is_usual = _METRIC.fullmatch(name) or _LARGE.fullmatch(f"{prefix} {name}")
        if is_usual or prefix in prefixes or word.startswith(prefix) or not strict:
            return prefix + name
    raise LookupError(word)


def _rounded(number: float) -> str:
    """Seven figures, but every whole digit of an everyday amount."""
    return f"{number:.0f}" if 1e7 <= abs(number) < 1e15 else f"{number:.7g}"


@cache
def _registry() -> "UnitRegistry[float]":
    from pint import UnitRegistry

    registry: UnitRegistry[float] = UnitRegistry()
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry
