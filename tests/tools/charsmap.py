"""Make a SentencePiece character map: charsmap.py KEY TEXT ... prints one in base64."""

import base64
import struct
import sys


def build(mapping: dict[str, str]) -> bytes:
    """A Darts double array in which each node has a block of 256 units, then the texts."""
    units, texts, blocks = [256 << 10] + [0] * 511, b"", {b"": 256}
    for key, text in mapping.items():
        path = key.encode()
        for end in range(1, len(path) + 1):
            slot = blocks[path[: end - 1]] ^ path[end - 1]
            if path[:end] not in blocks:
                blocks[path[:end]] = len(units)
                units[slot] = (slot ^ len(units)) << 10 | path[end - 1]
                units += [0] * 256
        units[slot] |= 1 << 8
        units[blocks[path]] = 1 << 31 | len(texts)
        texts += text.encode() + b"\0"
    return struct.pack(f"<{len(units) + 1}I", 4 * len(units), *units) + texts


if __name__ == "__main__":
    print(base64.b64encode(build(dict(zip(sys.argv[1::2], sys.argv[2::2], strict=True)))).decode())
