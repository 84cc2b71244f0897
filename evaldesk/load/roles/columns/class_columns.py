"""Which score column belongs to which class: by name, and by position only where the labels are positions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from evaldesk.core.data.labels import label_key, tidy_label
from evaldesk.load import words
from evaldesk.load.counts import narrow

Affix = tuple[str, str]  # what stands before and after the class in a column's name

_EDGE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|.", re.DOTALL)


@lru_cache(maxsize=2**14)
def _loose(label: str) -> str:
    """Programs write `Not spam` as `not_spam` or `Not.spam` in a column's name."""
    key = label_key(label)
    return key if key[:1].isdigit() and key[-1:].isdigit() else re.sub(r"(?<=\w)[\s_.\-]+(?=\w)", "_", key)


def _splits(name: str, longest: int) -> Iterator[tuple[Affix, str]]:
    name = narrow(name)
    edges = [0, *(match.end() for match in _EDGE.finditer(name))]
    for index, start in enumerate(edges):
        for end in edges[index + 1 :]:
            if end - start > longest:
                break
            if name[start] != " " and name[end - 1] != " ":
                yield (name[:start], name[end:]), name[start:end]


def families(names: Sequence[str], labels: Sequence[str]) -> list[tuple[Affix, dict[str, str]]]:
    """Columns whose names differ only by a class, as column → class: the largest family first."""
    known = {_loose(label): label for label in labels}
    known |= {_loose(label.partition(":")[2]): label for label in labels if re.match(r"\d+:.", label)}  # Weka's `1:cat`
    longest = max(map(len, known), default=0) + 3
    found: dict[Affix, dict[str, str]] = defaultdict(dict)
    for name in names:
        for affix, middle in _splits(name, longest):
            label = known.get(_loose(middle))
            if label is not None:
                found[affix][label] = name
    ranked = sorted(found.items(), key=lambda item: (-len(item[1]), len("".join(item[0]))))
    return [(affix, {name: label for label, name in members.items()}) for affix, members in ranked]


def middle_of(name: str, affix: Affix) -> str | None:
    plain = narrow(name)
    fits = plain.startswith(affix[0]) and plain.endswith(affix[1]) and len(plain) > len("".join(affix))
    return plain[len(affix[0]) : len(plain) - len(affix[1])] if fits else None


def name_polarity(name: str) -> int:
    """Whether a column's name speaks of the positive class or of the negative one."""
    signs = {words.polarity(token) for token in words.tokens(name) if len(token) > 1 or token in "01"}
    if "陽性" in name:
        signs.add(1)
    elif "陰性" in name:
        signs.add(-1)
    return -1 if -1 in signs or "not" in words.tokens(name) else max(signs, default=0)


def classes_by_name(names: Sequence[str], labels: Sequence[str]) -> list[str] | None:
    """The class of each column, where their names tell. A column may name a class that the labels lack."""
    found = families(names, labels)
    for _, members in found:
        if len(members) == len(names):
            return [members[name] for name in names]
    positive, signs = words.named_positive(labels), [name_polarity(name) for name in names]
    if positive is not None and sorted(signs) == [-1, 1]:
        return [labels[positive if sign > 0 else 1 - positive] for sign in signs]
    for affix, members in found:
        middles = [middle_of(name, affix) for name in names]
        if all(middles) and len(set(map(label_key, middles))) == len(names):
            named = [members.get(name) or tidy_label(middle) for name, middle in zip(names, middles, strict=True)]
            # Labels 1, 2, 3 beside p0, p1, p2 match twice, and both times wrongly.
            shifted = len(members) < len(labels) and all(label.lstrip("-").isdigit() for label in named)
            return None if shifted else named
    singles = [class_in_name(name, labels) for name in names]
    return [label for label in singles if label] if len(set(singles) - {None}) == len(names) else None


def classes_by_position(count: int, labels: Sequence[str]) -> list[str] | None:
    """The class of each position, where the labels are positions: from 0, from 1, or Weka's `2:dog`."""
    heads = [re.fullmatch(r"(?i)(?:label[ _])?([0-9]{1,4})(?::.+)?", label) for label in labels]
    numbered: Mapping[int, str] = {int(head[1]): head[0] for head in heads if head}
    if len(numbered) == len(labels) > 0:
        first = int(max(numbered) == count or ":" in labels[0])
        if first <= min(numbered) and max(numbered) < first + count:
            return [numbered.get(number, str(number)) for number in range(first, first + count)]
    if count == 2 and sorted(map(label_key, labels)) in (["false", "true"], ["no", "yes"], ["-1", "1"]):
        return sorted(labels, key=label_key)
    return None


def class_in_name(name: str, labels: Sequence[str]) -> str | None:
    """The one class that a score column's name ties it to."""
    matches = [(affix, members[name]) for affix, members in families([name], labels)]
    matches = [(affix, label) for affix, label in matches if _is_telling(label, affix)]
    if not matches:
        return None
    (before, _), label = matches[0]
    negated = re.search(r"(?i)(not|non|no)[\W_]*$|非$", before)
    others = any(label_key(other) not in label_key(label) for _, other in matches)
    return None if negated or others else label


def _is_telling(label: str, affix: Affix) -> bool:
    """A number or a lone letter is too often something else, as in `model_1` or `y_score`."""
    if not label.isdigit() and (len(label) > 1 or not label.isascii()):
        return True
    lead = re.fullmatch(r"(?i)[\W_]*(p|pr|pred\w*?|prob\w*?|logit)?[\W_]*(class|label)?[\W_]*", affix[0])
    return bool(lead) and not re.search(r"\w", affix[1])
