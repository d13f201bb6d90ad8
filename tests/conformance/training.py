"""Rows for fine-tuning, against what transformers makes of the same examples."""

from huggingface_hub import snapshot_download
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from conformance.rows import json_lines
from conformance.text import mixes

CHAT = "<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\n{q}<|im_end|>\n<|im_start|>assistant\n"


def hub_folder(name):
    return snapshot_download(name, allow_patterns=["tokenizer.json", "*config.json", "special_tokens_map.json"])


def examples():
    return [{"q": q, "a": f"So{a}."} for q, a in zip(mixes(30, 500), mixes(31, 500), strict=True)]


def check_chats(h):
    folder, chats, got, expected = hub_folder("HuggingFaceTB/SmolLM2-135M-Instruct"), examples(), [], []
    args = ["-v", folder, "-ijsonl", "--text=a", f"--prefix={CHAT}", "--eos", "--lm-labels", "--pack=whole", "-n2048"]
    for row in h.rows([*args, "--no-pad", "-Fids,positions"], json_lines(chats)):
        for token, position, label in zip(*row, strict=True):
            got += [[]] * (position == 0)
            got[-1].append((token, label))
    # In transformers 5, AutoTokenizer drops the Digits step that this model's file has.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)
    for chat in chats:
        roles = ("system", "Be brief."), ("user", chat["q"]), ("assistant", chat["a"])
        turns = [{"role": role, "content": content} for role, content in roles]
        prompt = tokenizer.apply_chat_template(turns[:2], add_generation_prompt=True, tokenize=False)
        # The template has a line end after the end-of-sequence token.
        whole = tokenizer(tokenizer.apply_chat_template(turns, tokenize=False)[:-1], return_offsets_mapping=True)
        places = zip(whole.input_ids, whole.offset_mapping, strict=True)
        expected.append([(token, token if end > len(prompt) else -100) for token, (_, end) in places])
    h.compare("packed chats", chats, got, expected)


def check_targets(h):
    folder, pairs = hub_folder("facebook/bart-large-mnli"), examples()
    got = h.rows(["-v", folder, "-ijsonl", "--text=q", "--target=a", "-n20", "--no-pad", "-Fids"], json_lines(pairs))
    tokenizer = AutoTokenizer.from_pretrained(folder)
    rows = (tokenizer(pair["q"], text_target=pair["a"], truncation=True, max_length=20) for pair in pairs)
    h.compare("targets", pairs, got, ([row.input_ids, row.labels] for row in rows))
