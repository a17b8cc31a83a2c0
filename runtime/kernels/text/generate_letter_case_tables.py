"""Prints letter_case_tables.inc from the Unicode database that Python carries.

python3 generate_letter_case_tables.py > letter_case_tables.inc
"""

import sys
import textwrap
import unicodedata
from collections.abc import Callable

CHARACTERS = [chr(value) for value in range(sys.maxunicode + 1)]
SIGMA = "\N{GREEK CAPITAL LETTER SIGMA}"
FINAL_SIGMA = "\N{GREEK SMALL LETTER FINAL SIGMA}"


def runs(shifts: dict[int, int]) -> list[str]:
    """Groups evenly spaced code points with the same shift."""
    rows: list[list[int]] = []
    for value, shift in shifts.items():
        if rows:
            first, last, step, last_shift = rows[-1]
            gap = value - last
            if shift == last_shift and (gap == step or (first == last and gap == 2)):
                rows[-1] = [first, value, gap, shift]
                continue
        rows.append([value, value, 1, shift])
    return [f"{{{first:#x},{last:#x},{step},{shift}}}," for first, last, step, shift in rows]


def print_table(declaration: str, rows: list[str]) -> None:
    print(f"\nconstexpr {declaration}[] = {{")
    print(textwrap.fill(" ".join(rows), 80, initial_indent="  ", subsequent_indent="  "))
    print("};")


def print_mapping(name: str, convert: Callable[[str], str]) -> None:
    changed = {ord(c): convert(c) for c in CHARACTERS if convert(c) != c}
    shifts = {value: ord(to) - value for value, to in changed.items() if len(to) == 1}
    print_table(f"Run k{name}Runs", runs(shifts))
    expansions = [
        f"{{{value:#x},{{{','.join(hex(ord(c)) for c in to)}}}}},"
        for value, to in changed.items()
        if len(to) > 1
    ]
    print_table(f"Expansion k{name}Expansions", expansions)


def ends_in_final_sigma(prefix: str) -> bool:
    return (prefix + SIGMA).lower().endswith(FINAL_SIGMA)


def main() -> None:
    version = unicodedata.unidata_version
    print(f"// Made by generate_letter_case_tables.py from Unicode {version}.")
    print("// clang-format off")
    print_mapping("Lower", str.lower)
    print_mapping("Upper", str.upper)

    # Python shows these two properties only through its rule for a final sigma.
    cased = {ord(c): 0 for c in CHARACTERS if ends_in_final_sigma(c)}
    ignorable = {
        ord(c): 0 for c in CHARACTERS if ord(c) not in cased and ends_in_final_sigma("A" + c)
    }
    print_table("Run kCased", runs(cased))
    print_table("Run kCaseIgnorable", runs(ignorable))


if __name__ == "__main__":
    main()
