#include "load/classes.h"

#include "base/json.h"

/* clang-format off */
#define BERT_ROLES {[ROLE_UNK] = "[UNK]", [ROLE_SEP] = "[SEP]", [ROLE_PAD] = "[PAD]", \
	[ROLE_CLS] = "[CLS]", [ROLE_MASK] = "[MASK]"}
#define FAIRSEQ_ROLES(unk) {[ROLE_BOS] = "<s>", [ROLE_EOS] = "</s>", [ROLE_UNK] = (unk), \
	[ROLE_SEP] = "</s>", [ROLE_PAD] = "<pad>", [ROLE_CLS] = "<s>", [ROLE_MASK] = "<mask>"}

#define GPT_ROLES [ROLE_BOS] = "<|endoftext|>", [ROLE_EOS] = "<|endoftext|>", [ROLE_UNK] = "<|endoftext|>"
#define QWEN_ROLES {[ROLE_EOS] = "<|endoftext|>", [ROLE_UNK] = "<|endoftext|>", [ROLE_PAD] = "<|endoftext|>"}
#define BERT_TEMPLATE "[CLS] A [SEP] B [SEP]"
#define FAIRSEQ_TEMPLATE "[CLS] A [SEP] [SEP] B [SEP]"

#define JSON(...) #__VA_ARGS__
#define NFC JSON({"type": "NFC"})

static const struct tokenizer_class classes[] = {
	{"Bert ConvBert DistilBert DPRContextEncoder DPRQuestionEncoder DPRReader Electra Ernie "
	    "LayoutLM Lxmert MobileBert Realm RetriBert SqueezeBert",
	    "bert convbert distilbert dpr electra ernie layoutlm lxmert megatron-bert mobilebert "
	    "qdqbert realm retribert squeezebert",
	    FAMILY_BERT, BERT_TEMPLATE, BERT_ROLES},
	{"MPNet", "mpnet",
	    FAMILY_BERT, FAIRSEQ_TEMPLATE, FAIRSEQ_ROLES("[UNK]"), true},
	{"Roberta Bart Longformer LED", "roberta roberta-prelayernorm bart longformer led data2vec-text",
	    FAMILY_BYTE_LEVEL, FAIRSEQ_TEMPLATE, FAIRSEQ_ROLES("<unk>"), true},
	{"Deberta", "deberta",
	    FAMILY_BYTE_LEVEL, NULL, BERT_ROLES},
	{"GPT2 CodeGen", "gpt2 codegen gpt_neo gptj phi starcoder2",
	    FAMILY_BYTE_LEVEL, "A", {GPT_ROLES}, .frames = true},
	{"GPTNeoX", "gpt_neox mamba mamba2 mpt olmo olmoe",
	    FAMILY_BYTE_LEVEL, "A", {GPT_ROLES}, .frames = true, .normalizer = NFC},
	{"Qwen2", "qwen2 qwen2_moe qwen2_vl qwen2_5_vl qwen3 qwen3_moe qwen3_next qwen3_vl qwen3_vl_moe",
	    FAMILY_BYTE_LEVEL, "A", QWEN_ROLES, .normalizer = NFC, .expression = PATTERN_QWEN},
	{"Qwen3_5", "qwen3_5 qwen3_5_moe qwen3_5_text qwen3_5_moe_text",
	    FAMILY_BYTE_LEVEL, "A", QWEN_ROLES, .normalizer = NFC, .expression = PATTERN_QWEN_3_5},
	{"CLIP", "clip clipseg groupvit owlv2 owlvit xclip",
	    FAMILY_BYTE_LEVEL, "<|startoftext|> A <|endoftext|> <|endoftext|> B <|endoftext|>",
	    {[ROLE_BOS] = "<|startoftext|>", [ROLE_EOS] = "<|endoftext|>", [ROLE_UNK] = "<|endoftext|>",
	    [ROLE_PAD] = "<|endoftext|>"}, .one_segment = true, .expression = PATTERN_CLIP, .suffix = "</w>",
	    .normalizer = JSON({"type": "Sequence", "normalizers": [{"type": "NFC"},
		{"type": "Replace", "pattern": {"Regex": "\\s+"}, "content": " "}, {"type": "Lowercase"}]})},
	{"XLMRoberta", "xlm-roberta xlm-roberta-xl",
	    FAMILY_SENTENCEPIECE, FAIRSEQ_TEMPLATE, FAIRSEQ_ROLES("<unk>"), true, .one_segment = true,
	    .opening_pieces = "<s> <pad> </s> <unk>", 3},
	{"Camembert", "camembert",
	    FAMILY_SENTENCEPIECE, FAIRSEQ_TEMPLATE, FAIRSEQ_ROLES("<unk>"), true, .one_segment = true,
	    .opening_pieces = "<s>NOTUSED <pad> </s>NOTUSED <unk> <unk>NOTUSED", 1},
	{"DebertaV2", "deberta-v2",
	    FAMILY_SENTENCEPIECE, BERT_TEMPLATE, BERT_ROLES},
	{"Albert", "albert",
	    FAMILY_SENTENCEPIECE, BERT_TEMPLATE, {[ROLE_UNK] = "<unk>", [ROLE_SEP] = "[SEP]", [ROLE_PAD] = "<pad>",
	    [ROLE_CLS] = "[CLS]", [ROLE_MASK] = "[MASK]"}, true, .is_albert = true},
	{"T5 MT5", "t5 mt5 longt5",
	    FAMILY_SENTENCEPIECE, "A </s> B </s>", {[ROLE_EOS] = "</s>", [ROLE_UNK] = "<unk>", [ROLE_PAD] = "<pad>"},
	    .one_segment = true, .extra_ids = 100},
	{"Llama", "llama mistral mixtral",
	    FAMILY_SENTENCEPIECE, "A", {[ROLE_BOS] = "<s>", [ROLE_EOS] = "</s>", [ROLE_UNK] = "<unk>"},
	    .pads_left = true, .frames = true, .adds_bos = true},
	{"Gemma", "gemma gemma2 gemma3 gemma3_text gemma3n gemma3n_text recurrent_gemma t5gemma",
	    FAMILY_SENTENCEPIECE, "A", {[ROLE_BOS] = "<bos>", [ROLE_EOS] = "<eos>", [ROLE_UNK] = "<unk>",
	    [ROLE_PAD] = "<pad>"}, .pads_left = true, .frames = true, .adds_bos = true},
	{"CodeLlama Cohere", "code_llama cohere cohere2",
	    FAMILY_GENERIC, .pads_left = true},
	{"PreTrained TokenizersBackend Bloom", "modernbert",
	    FAMILY_GENERIC},
	{"BertJapanese Bertweet CpmAnt Flaubert Phobert RoCBert RoFormer XLM",
	    "bert-japanese bertweet cpmant flaubert phobert roc_bert roformer xlm",
	    FAMILY_FOREIGN},
};
/* clang-format on */

static struct span
unquoted(struct span value)
{
	return json_type(value) == JSON_STRING ? span_slice(value, 1, value.len - 1) : span_of("");
}

static struct span
less(struct span name, const char *ending)
{
	return span_ends(name, ending) ? span_slice(name, 0, name.len - strlen(ending)) : name;
}

const struct tokenizer_class *
class_named(struct span name)
{
	for (size_t i = 0; i < COUNT_OF(classes); i++)
		if (span_is_listed(
			less(less(unquoted(name), "Fast"), "Tokenizer"), classes[i].names))
			return &classes[i];
	return NULL;
}

const struct tokenizer_class *
class_of_model_type(struct span type)
{
	for (size_t i = 0; i < COUNT_OF(classes); i++)
		if (span_is_listed(unquoted(type), classes[i].model_types))
			return &classes[i];
	return NULL;
}
