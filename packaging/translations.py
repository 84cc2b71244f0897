"""Bring the Japanese catalog in line with the source, and list what is left to translate.

    python packaging/translations.py

New strings are added with an empty translation and dead ones are dropped. The file holds no dates or line numbers, so
it changes only when a string does.
"""

import argparse
import ast
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).resolve().parent.parent / "evaldesk"
CATALOG = PACKAGE.parent / "resources" / "ja.po"

# Which arguments of each function are templates, counting from 1.
KEYWORDS: dict[str, tuple[int, ...]] = {"tr": (1,), "msg": (1,), "counted": (1, 2)}

# Babel's own header would add dates and made-up names.
HEADER = r"""# Japanese for evaldesk. The translations are model-made.
# After changing a string in the source, run: python packaging/translations.py
msgid ""
msgstr ""
"Language: ja\n"
"Plural-Forms: nplurals=1; plural=0;\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=utf-8\n"
"Content-Transfer-Encoding: 8bit\n"

"""


def calls(code: str | bytes) -> Iterator[tuple[int, str, list[str | None]]]:
    """The line, the function and the templates of each call, with None for a template that is no literal."""
    nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
        name = ast.unparse(node.func).removeprefix("messages.")
        if name in KEYWORDS:
            given = [each.value if isinstance(each, ast.Constant) else None for each in node.args]
            found = [each if isinstance(each, str) else None for each in (*given, None, None)]
            yield node.lineno, name, found[: len(KEYWORDS[name])]


def _extraction_method(fileobj: Any, keywords: object, comment_tags: object, options: object) -> Iterator[Any]:
    """In place of Babel's method for Python, which before Python 3.12 misses a call inside an f-string."""
    for line, name, found in calls(fileobj.read()):
        if None not in found:
            yield line, name, tuple(found), []


def templates(package: Path = PACKAGE) -> Iterator[tuple[str | tuple[str, ...], str]]:
    """Each template, or singular and plural, with the file that it is in."""
    for name in sorted(path.relative_to(package.parent).as_posix() for path in package.rglob("*.py")):
        for _, template, _, _ in extract_from_file(_extraction_method, package.parent / name, KEYWORDS):
            yield template, name


def first(text: object) -> str:
    """The singular of a template, or the only form that Japanese has of a translation."""
    return str((text[0] if isinstance(text, list | tuple) else text) or "")


def read(path: Path = CATALOG) -> dict[str, Message]:
    """The entries of a catalog by their singular template."""
    if not path.exists():
        return {}
    with path.open("rb") as file:
        return {first(entry.id): entry for entry in read_po(file, abort_invalid=True) if entry.id}


def merged(old: dict[str, Message], package: Path = PACKAGE) -> Catalog:
    """The source's strings in the source's order, with the translations and comments that there already are."""
    catalog = Catalog(locale="ja")
    for template, name in templates(package):
        catalog.add(template, locations=[(name, 0)])
    for entry in catalog:
        known = old.get(first(entry.id))
        # Babel guesses format flags, and takes the "% o" of "95% of" for a placeholder.
        entry.flags = {"fuzzy"} if known and known.fuzzy else set()
        if known:
            entry.string = (first(known.string),) if entry.pluralizable else first(known.string)
            entry.user_comments = known.user_comments
    return catalog


def write(catalog: Catalog, path: Path = CATALOG) -> None:
    entries = io.BytesIO()
    write_po(entries, catalog, width=0, omit_header=True, include_lineno=False)
    path.write_bytes(HEADER.encode() + entries.getvalue().rstrip() + b"\n")


def unfinished(catalog: Catalog) -> list[Message]:
    return [entry for entry in catalog if entry.id and (entry.fuzzy or not first(entry.string))]


def main() -> int:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter).parse_args()
    catalog = merged(read())
    write(catalog)
    left = unfinished(catalog)
    for entry in left:
        print(f"{entry.locations[0][0]}: {first(entry.id)!r}")
    print(f"{len(left)} of {len(catalog)} strings are left to translate.")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
