"""-f megatron against Megatron's own reader and writer, which need none of what they import."""

import sys
import types
from pathlib import Path
from unittest.mock import MagicMock, patch

from conformance.harness import as_records
from conformance.text import mixes
from data_sources import wheel_files

IMPORTS = "core.datasets.object_storage_utils", "core.msc_utils", "core.utils"


def indexed_dataset(h):
    (path,) = wheel_files("megatron-core==0.16.1", "datasets/indexed_dataset.py", h.scratch)
    module, others = types.ModuleType("indexed_dataset"), MagicMock()
    others.is_object_storage_path.return_value = others.MultiStorageClientFeature.is_enabled.return_value = False
    others.utils.data.Dataset = object
    with patch.dict(sys.modules, dict.fromkeys(["torch", *(f"megatron.{name}" for name in IMPORTS)], others)):
        exec(path.read_text(), module.__dict__)
    return module


def check_megatron(h):
    megatron, ours, theirs = indexed_dataset(h), h.scratch / "ours", h.scratch / "theirs"
    texts = mixes(25, 10000) + h.corpora.get("english", [])
    for name in "bert-base-uncased", "bert-base-multilingual-cased":
        args = ["-v", h.berts[name], "--no-special"]
        rows = [ids for (ids,) in h.encode(args, texts, ["ids"])]
        h.run([*args, "-qz", "--as-is", "-f", "megatron", "-o", ours], as_records(texts, "\0"))
        dataset = megatron.IndexedDataset(str(ours))
        h.compare(f"{name}, as Megatron reads it", texts, (dataset[n].tolist() for n in range(len(dataset))), rows)

        dtype = megatron.DType.optimal_dtype(len(h.lines(["vocab", "--list", *args], "")))
        builder = megatron.IndexedDatasetBuilder(f"{theirs}.bin", dtype)
        for ids in rows:
            builder.add_document(ids, [len(ids)])
        builder.finalize(f"{theirs}.idx")
        parts = ".bin", ".idx"
        got, expected = ([Path(f"{prefix}{part}").read_bytes() for part in parts] for prefix in (ours, theirs))
        h.compare(f"{name}, as Megatron writes it", parts, got, expected)
