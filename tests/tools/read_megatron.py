"""Print the ids' type and each document of an indexed dataset: read_megatron.py PREFIX.

It requires what _IndexReader and IndexedDataset in Megatron-LM's indexed_dataset.py rely on.
"""

import struct
import sys
from pathlib import Path

index, data = (Path(sys.argv[1] + extension).read_bytes() for extension in (".idx", ".bin"))
magic, version, code, sequences, documents = struct.unpack_from("<9sQBQQ", index)
assert (magic, version) == (b"MMIDIDX\0\0", 1)
name, letter = {4: ("int32", "i"), 8: ("uint16", "H")}[code]
tables = struct.unpack(f"<{sequences}i{sequences}q{documents}q", index[34:])
lengths, pointers, starts = tables[:sequences], tables[sequences : 2 * sequences], tables[2 * sequences :]
assert starts == tuple(range(sequences + 1))
assert sum(lengths) * struct.calcsize(letter) == len(data)
print(name)
for length, pointer in zip(lengths, pointers, strict=True):
    print(*struct.unpack_from(f"<{length}{letter}", data, pointer))
