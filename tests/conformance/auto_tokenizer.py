"""Print AutoTokenizer's results for each folder, as a line of JSON. It runs under transformers 4 and 5."""

import json
import sys
from pathlib import Path

import transformers

# Version 5 hides this module once it has loaded another DPR class, so one folder would change the next.
import transformers.models.dpr.tokenization_dpr_fast


def results(folder):
    """The ids of each text, and of a padded pair; None if the folder does not load."""
    task = json.loads((folder / "task").read_bytes())
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        texts = tokenizer(task["texts"])["input_ids"]
        padding = "max_length" if tokenizer.pad_token is not None else False
        pair = tokenizer(
            *([text] for text in task["pair"]), padding=padding, max_length=task["length"], truncation=True
        )
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in Rust is no Exception.
        return None
    # A class that finds no file that it can read makes an empty vocabulary.
    return {"texts": texts, "pair": pair["input_ids"][0], "padded": bool(padding)} if texts[0] else None


def main():
    transformers.logging.set_verbosity_error()
    if sys.argv[1:] == ["types"]:
        print(json.dumps(list(transformers.models.auto.tokenization_auto.TOKENIZER_MAPPING_NAMES)))
    else:
        for line in sys.stdin:
            print(json.dumps(results(Path(line.rstrip("\n")))))


main()
