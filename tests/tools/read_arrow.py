"""Print the Arrow stream on standard input as JSON Lines, checking its counts, without pyarrow."""

import json
import struct
import sys
from itertools import pairwise

INT, FLOAT, UTF8, BOOL, LIST, FIXED_LIST = 2, 3, 5, 6, 12, 16


class Table:
    """A table of a FlatBuffer, given the place of the link to it."""

    def __init__(self, data, link):
        self.data = data
        self.at = self.follow(link)
        self.slots = self.at - self.number("i", self.at)

    def number(self, form, at):
        return struct.unpack_from("<" + form, self.data, at)[0]

    def follow(self, link):
        return link + self.number("I", link)

    def place(self, field):
        return self.at + self.number("H", self.slots + 4 + 2 * field)

    def scalar(self, field, form):
        return self.number(form, self.place(field)) if self.place(field) > self.at else 0

    def table(self, field):
        return Table(self.data, self.place(field))

    def items(self, field, size):
        start = self.follow(self.place(field)) + 4
        return range(start, start + size * self.number("I", start - 4), size)

    def tables(self, field):
        return [Table(self.data, link) for link in self.items(field, 4)]

    def pairs(self, field):
        return (struct.unpack_from("<qq", self.data, at) for at in self.items(field, 16))

    def text(self, field):
        return bytes(self.data[at] for at in self.items(field, 1)).decode()


def numbers(form, data):
    return [n for (n,) in struct.iter_unpack("<" + form, data)]


def bits(data, count):
    return [bool(data[n // 8] >> n % 8 & 1) for n in range(count)]


def read_values(field, length, arrays, buffers):
    kind, details, data = field.scalar(2, "B"), field.table(3), b""
    if kind != FIXED_LIST:
        data = next(buffers)
    if kind == INT:
        form = {8: "b", 16: "h", 32: "i", 64: "q"}[details.scalar(0, "i")]
        return numbers(form if details.scalar(1, "B") else form.upper(), data)
    if kind == FLOAT:
        return numbers(" fd"[details.scalar(0, "h")], data)
    if kind == BOOL:
        return bits(data, length)
    items = next(buffers) if kind == UTF8 else read_array(field.tables(5)[0], arrays, buffers)
    ends = range(0, len(items) + 1, details.scalar(0, "i")) if kind == FIXED_LIST else numbers("i", data)
    return [items[a:b].decode() if kind == UTF8 else items[a:b] for a, b in pairwise(ends)]


def read_array(field, arrays, buffers):
    (length, nulls), validity = next(arrays), next(buffers)
    present = bits(validity, length) if validity else [True] * length
    assert present.count(False) == nulls
    values = read_values(field, length, arrays, buffers)
    return [value if known else None for value, known in zip(values, present, strict=True)]


def messages(stream):
    while size := struct.unpack("<4xI", stream.read(8))[0]:
        message = Table(stream.read(size), 0)
        yield message.table(2), stream.read(message.scalar(3, "q"))


def main():
    (schema, _), *batches = messages(sys.stdin.buffer)
    for batch, body in batches:
        arrays, buffers = batch.pairs(1), (body[at : at + size] for at, size in batch.pairs(2))
        columns = {field.text(0): read_array(field, arrays, buffers) for field in schema.tables(1)}
        for n in range(batch.scalar(0, "q")):
            print(json.dumps({name: column[n] for name, column in columns.items()}))


main()
