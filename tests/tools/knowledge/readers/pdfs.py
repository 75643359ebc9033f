"""Writes PDFs whose text stands exactly where a test puts it."""

from itertools import pairwise

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def at(x, y, text, size=10, font="Plain", turn="1 0 0 1"):
    lines = " ".join(f"({line}) Tj T*" for line in text.split("\n"))
    return f"BT /{font} {size} Tf {size * 1.2} TL {turn} {x} {y} Tm {lines} ET\n"


def picture(width, height):
    return f"q {width} 0 0 {height} 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q\n"


def grid(xs, ys, style="lines"):
    """A table's rules, in one of the ways in which programs draw them."""
    if style == "boxes":
        cells = ((x, y, r - x, t - y) for x, r in pairwise(xs) for t, y in pairwise(ys))
        return "".join("{} {} {} {} re S\n".format(*cell) for cell in cells)
    down = {"rows": [], "open": xs[1:-1]}.get(style, xs)
    across = [*ys[:2], ys[-1]] if style == "columns" else ys
    ends = [(x, ys[0], x, ys[-1]) for x in down] + [(xs[0], y, xs[-1], y) for y in across]
    if style == "bars":
        return "".join(f"{a} {d} {c - a or 0.5} {b - d or 0.5} re f\n" for a, b, c, d in ends)
    return "".join("{} {} m {} {} l ".format(*each) for each in ends) + "S\n"


def write_pdf(path, *pages, password=None, characters=None):
    """`characters` tells what some bytes stand for, as a font's ToUnicode map does."""

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    def stream(text):
        (made := DecodedStreamObject()).set_data(text.encode("latin-1"))
        return made

    def font(name):
        made = dictionary(
            Subtype=NameObject("/Type1"),
            BaseFont=NameObject(name),
            Encoding=NameObject("/WinAnsiEncoding"),
        )
        if characters:
            pairs = " ".join(f"<{ord(a):02X}> <{ord(b):04X}>" for a, b in characters.items())
            cmap = stream(f"begincmap {len(characters)} beginbfchar {pairs} endbfchar endcmap")
            made[NameObject("/ToUnicode")] = writer._add_object(cmap)
        return made

    writer = PdfWriter()
    names = {"Plain": "Helvetica", "Bold": "Helvetica-Bold", "Mono": "Courier"}
    names |= {"Greek": "ABCDEF+SymbolMT", "Marks": "ABCDEF+Wingdings-Regular"}
    names["Libre"] = "ABCDEF+OpenSymbol"
    fonts = dictionary(**{key: font(f"/{name}") for key, name in names.items()})
    for content in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = dictionary(Font=fonts)
        page.replace_contents(stream(content))
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(path)
    return path
