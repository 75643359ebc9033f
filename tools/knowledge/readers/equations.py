"""Writes an Office equation on one line, as it would be typed: (w+1)/2."""

from typing import Any

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def equation(element: Any) -> str:
    def part(name: str, sign: str = "") -> str:
        text = each(name, "")
        whole = text.isdigit() or len(text) == 1
        return text and sign + (text if whole else f"({text})")

    def setting(name: str, default: str) -> str:
        found = element.find(f"*/{MATH}{name}")
        return default if found is None else str(found.get(f"{MATH}val", ""))

    def each(name: str, separator: str) -> str:
        return separator.join(map(equation, element.iterfind(MATH + name))).strip()

    scripts = part("sub", "_") + part("sup", "^")
    match element.tag.removeprefix(MATH):
        case "t":
            return element.text or ""
        case "f":
            # After a whole number, 1 and 1/2 would read as 11/2.
            return f" {part('num')}/{part('den')} "
        case "sSub" | "sSup" | "sSubSup":
            return f"{each('e', '')}{scripts} "
        case "rad":
            return f"{part('e')}^(1/{part('deg')}) " if part("deg") else f"√{part('e')} "
        case "nary":
            return f"{setting('chr', '∫')}{scripts} {each('e', '')}"
        case "d":
            inner = each("e", setting("sepChr", "|"))
            return setting("begChr", "(") + inner + setting("endChr", ")")
        case "m" | "mr" | "eqArr":
            return each("mr", "; ") + each("e", ", ")
        case "func" | "limLow" | "limUpp":
            return " ".join(map(equation, element))
        case _:
            return "" if element.tag.endswith("}del") else "".join(map(equation, element))
