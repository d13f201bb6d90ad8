"""Print src/token/model/unicode_tables.h by asking Hugging Face about every character.

Its character classes come from several Unicode versions, none of them
utf8proc's, so they are pinned here. Run it with `make unicode-tables`.
"""

import sys
import unicodedata
from collections.abc import Callable, Iterable

import charsmap
import tokenizers
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers

SCALARS = [chr(c) for c in range(0x110000) if not 0xD800 <= c <= 0xDFFF]
NFKC_VERSION = "14.0.0"  # Python 3.11's; the oldest supported utf8proc knows all of it


def bert_step(name: str) -> Callable[[str], str]:
    steps = dict.fromkeys(("clean_text", "handle_chinese_chars", "strip_accents", "lowercase"), False)
    return normalizers.BertNormalizer(**(steps | {name: True})).normalize_str


def print_array(comment: str, declaration: str, items: Iterable[str], per_line: int) -> None:
    cells = list(items)
    print(f"\n/* {comment} */\nstatic const {declaration}[] = {{")
    for at in range(0, len(cells), per_line):
        print("\t" + ", ".join(cells[at : at + per_line]) + ",")
    print("};")


def print_set(comment: str, name: str, holds: Callable[[str], bool]) -> None:
    members = {ord(c) for c in SCALARS if holds(c)}
    edges = sorted(members ^ {c + 1 for c in members})
    print_array(comment, f"uint32_t {name}", map(hex, edges), 8)


def case_runs() -> list[list[int]]:
    lower = bert_step("lowercase")
    runs: list[list[int]] = []
    for char in SCALARS:
        cp, delta = ord(char), ord(lower(char)[0]) - ord(char)
        if delta == 0:
            continue
        first, last, step, previous = runs[-1] if runs else (0, 0, 0, 0)
        if delta == previous and cp - last in ((1, 2) if first == last else (step,)):
            runs[-1] = [first, cp, cp - last, delta]
        else:
            runs.append([cp, cp, 1, delta])
    return runs


def word_characters() -> set[str]:
    tokenizer = Tokenizer(models.WordPiece({"?": 0}, unk_token="?"))
    tokenizer.add_tokens([AddedToken("<x>", single_word=True, normalized=False)])
    encodings = tokenizer.encode_batch_fast(["<x>" + c for c in SCALARS])
    return {c for c, e in zip(SCALARS, encodings, strict=True) if e.ids[0] != 1}


def joined_when(template: str) -> set[str]:
    """The characters that, put in the template, draw its last letter into an earlier grapheme cluster.

    That letter is mapped, and so loses the mark after it if the two are a cluster of their own.
    """
    normalize = normalizers.Precompiled(charsmap.build({template[-1]: "!"})).normalize_str
    scalars = [c for c in SCALARS if c != "\n"]
    results = normalize("\n".join(template.format(c) + "\u0302" for c in scalars)).split("\n")
    return {c for c, result in zip(scalars, results, strict=True) if result[-1] != "!"}


def print_grapheme_sets() -> None:
    normalize = normalizers.Precompiled(charsmap.build({"a": "!"})).normalize_str
    joining = {c for c in SCALARS if normalize("a" + c) == "!"}
    prepends = joined_when("{}a")
    extends = joined_when("©{}\u200d©") & joining
    sets = {
        "grapheme_joiners": ("Graphemes: Extend, ZWJ and SpacingMark", joining),
        "grapheme_spacing": ("Those of them that end an emoji sequence", joining - extends),
        "grapheme_unlinking": ("Those of them that end a conjunct", joining - joined_when("क्{}क")),
        "grapheme_linkers": ("Those of them that link consonants", joined_when("क{}क") & joining),
        "grapheme_consonants": ("The consonants that they link", joined_when("{}्क")),
        "grapheme_prepends": ("Prepend", prepends),
        "grapheme_controls": ("Control, CR and LF", set(SCALARS) - joined_when("{}\u0301")),
        "pictographs": ("Extended_Pictographic", joined_when("{}\u200d©")),
    }
    for name, (comment, members) in sets.items():
        print_set(comment, name, members.__contains__)


def print_splitting_sets() -> None:
    digits, strip = pre_tokenizers.Digits().pre_tokenize_str, normalizers.StripAccents().normalize_str
    print_set("What Digits splits off", "numerics", lambda c: len(digits("1" + c)) == 1)
    print_set("What StripAccents removes", "accents", lambda c: strip(c) == "")


def matching(expression: str) -> set[str]:
    kept = normalizers.Replace(Regex(f"[^{expression}]+"), "").normalize_str
    return {c for at in range(0, len(SCALARS), 4096) for c in kept("".join(SCALARS[at : at + 4096]))}


def stand_in_runs() -> list[list[int]]:
    """For each character that Unicode 14 sees otherwise, the nearest that is of its kind in both."""
    han, runs = matching(r"\p{Han}"), []
    for category in {unicodedata.category(c) for c in SCALARS} - {"Cn"}:
        members = matching(rf"\p{{{category}}}")
        old = {c for c in members if unicodedata.category(c) == category}
        for char in sorted(members - old):
            if runs and runs[-1][1] == ord(char) - 1 and (chr(runs[-1][0]) in han) == (char in han):
                runs[-1][1] += 1
                continue
            alike = (c for c in old if len(c.encode()) == len(char.encode()) and (c in han) == (char in han))
            nearest = min(alike, key=lambda c, char=char: (abs(ord(c) - ord(char)), c))
            runs.append([ord(char), ord(char), ord(nearest)])
        runs.append([0, 0, 0])  # so that no run goes on into the next category
    return sorted(run for run in runs if run[0])


def main() -> None:
    if unicodedata.unidata_version != NFKC_VERSION:
        sys.exit(f"this needs a Python with Unicode {NFKC_VERSION}")
    clean, strip = bert_step("clean_text"), bert_step("strip_accents")
    nfd, split = normalizers.NFD().normalize_str, pre_tokenizers.BertPreTokenizer().pre_tokenize_str

    def is_punctuation(c: str) -> bool:
        return unicodedata.category(c)[0] == "P" if c.isascii() else len(split(f"a{c}a")) == 3

    def nfd_touches(c: str) -> bool:
        # U+0345 has the highest combining class and U+0334 the lowest.
        return any(nfd(s) != s for s in (c, "\u0345" + c, c + "\u0334"))

    def nfkd_touches(c: str) -> bool:
        return unicodedata.normalize("NFKD", c) != c or unicodedata.combining(c) != 0

    print(f"/* Generated by tests/tools/unicode_tables.py from tokenizers {tokenizers.__version__}. */")
    print("/* A set lists where its ranges start and where they have ended. */\n/* clang-format off */")
    print_set("Cc, Cf and Co, less tab, LF and CR; and U+FFFD", "controls", lambda c: clean(c) == "")
    print_set("Mn", "marks", lambda c: strip(c) == "" and nfd(c) == c)
    print_set("P", "punctuation", is_punctuation)
    print_set("\\w", "word_characters", word_characters().__contains__)
    print_set("What NFD decomposes or reorders", "canonical", nfd_touches)
    print_set(f"What NFKD decomposes or reorders in Unicode {NFKC_VERSION}", "compatible", nfkd_touches)
    nfkd = normalizers.NFKD().normalize_str
    print_set(
        "Those of them that Hugging Face's NFKD does not know",
        "compatible_lately",
        lambda c: nfkd_touches(c) and not nfd_touches(c) and nfkd(c) == c,
    )
    print_splitting_sets()
    print_grapheme_sets()
    category = unicodedata.category
    print_set("Python's digits beyond Nd", "other_digits", lambda c: c.isdigit() and category(c) != "Nd")
    print_set("Python's lowercase beyond Ll", "other_lowercase", lambda c: c.islower() and category(c) != "Ll")
    print_set("Python's uppercase beyond Lu", "other_uppercase", lambda c: c.isupper() and category(c) != "Lu")
    runs = (f"{{{first:#x}, {last:#x}, {step}, {delta}}}" for first, last, step, delta in case_runs())
    print_array("Lowercase", "struct case_run case_runs", runs, 2)
    runs = (f"{{{first:#x}, {last:#x}, {stand_in:#x}}}" for first, last, stand_in in stand_in_runs())
    print_array("What regular expressions know since Unicode 14", "struct stand_in stand_ins", runs, 3)


if __name__ == "__main__":
    main()
