#include "load/classes.h"

#include "load/class_patterns.h"

/* clang-format off */
#define JSON(...) #__VA_ARGS__
#define STEPS(...) .steps = (const struct class_step[]){__VA_ARGS__, {NULL}}
#define NORMALIZE(condition, ...) {&stage_normalizer, #__VA_ARGS__, STEP_##condition}
#define SPLIT(condition, ...) {&stage_pretokenizer, #__VA_ARGS__, STEP_##condition}
#define SPLIT_BY(pattern, ...) {&stage_pretokenizer, .expression = (pattern), __VA_ARGS__}

#define NFC NORMALIZE(ALWAYS, {"type": "NFC"})
#define CHARSMAP {&stage_normalizer, NULL, STEP_IF_CHARSMAP}
#define BYTE_LEVEL SPLIT(ALWAYS, {"type": "ByteLevel"})
#define BYTES_ONLY SPLIT(ALWAYS, {"type": "ByteLevel", "use_regex": false})
#define METASPACE SPLIT(ALWAYS, {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"})
#define MARKED_WORDS SPLIT(ALWAYS, {"type": "WhitespaceSplit"}), METASPACE
#define UNMARK JSON({"type": "Replace", "pattern": {"String": "▁"}, "content": " "}, \
	{"type": "ByteFallback"}, {"type": "Fuse"})

#define BERT_ROLES(unk, pad) [ROLE_UNK] = (unk), [ROLE_SEP] = "[SEP]", [ROLE_PAD] = (pad), \
	[ROLE_CLS] = "[CLS]", [ROLE_MASK] = "[MASK]"
#define BERT_ENDS [ROLE_BOS] = "[CLS]", [ROLE_EOS] = "[SEP]"
#define LLAMA_ROLES [ROLE_BOS] = "<s>", [ROLE_EOS] = "</s>", [ROLE_UNK] = "<unk>"
#define FAIRSEQ_ROLES(unk) {[ROLE_BOS] = "<s>", [ROLE_EOS] = "</s>", [ROLE_UNK] = (unk), \
	[ROLE_SEP] = "</s>", [ROLE_PAD] = "<pad>", [ROLE_CLS] = "<s>", [ROLE_MASK] = "<mask>"}
#define GPT_ROLES {[ROLE_BOS] = "<|endoftext|>", [ROLE_EOS] = "<|endoftext|>", [ROLE_UNK] = "<|endoftext|>"}
#define QWEN_ROLES {[ROLE_EOS] = "<|endoftext|>", [ROLE_UNK] = "<|endoftext|>", [ROLE_PAD] = "<|endoftext|>"}

#define BERT_TEMPLATE .template = "[CLS] A [SEP] B [SEP]", ROLE_CLS, ROLE_SEP
#define FAIRSEQ_TEMPLATE(opening, closing) .template = "[CLS] A [SEP] [SEP] B [SEP]", ROLE_##opening, ROLE_##closing

static const struct tokenizer_class classes[] = {
	{"Bert DistilBert Electra Ernie LayoutLM Lxmert MobileBert Realm RetriBert SqueezeBert",
	    FAMILY_BERT, {BERT_ROLES("[UNK]", "[PAD]")}, BERT_TEMPLATE},
	{"DPRContextEncoder DPRQuestionEncoder DPRReader", FAMILY_BERT, {BERT_ROLES("[UNK]", "[PAD]")},
	    .drops_case_key_v5 = true, BERT_TEMPLATE},
	{"ConvBert", FAMILY_BERT, {BERT_ROLES("[UNK]", "[PAD]")}, .keeps_file_v5 = true, BERT_TEMPLATE},
	{"MPNet", FAMILY_BERT, FAIRSEQ_ROLES("[UNK]"), .mask_strips_v4 = true, .mask_strips_v5 = true,
	    .normalizes_roles = true, .states_roles_v4 = true, .keeps_ideographs_v4 = true, FAIRSEQ_TEMPLATE(CLS, SEP)},
	{"Funnel", FAMILY_BERT, {LLAMA_ROLES, [ROLE_SEP] = "<sep>", [ROLE_PAD] = "<pad>", [ROLE_CLS] = "<cls>",
	    [ROLE_MASK] = "<mask>"}, BERT_TEMPLATE},

	{"Roberta Bart Longformer LED Mvp", FAMILY_BYTE_LEVEL, FAIRSEQ_ROLES("<unk>"), .mask_strips_v4 = true,
	    STEPS(BYTE_LEVEL), FAIRSEQ_TEMPLATE(CLS, SEP), .trims_offsets = true},
	{"Deberta", FAMILY_BYTE_LEVEL, {BERT_ROLES("[UNK]", "[PAD]"), BERT_ENDS}, STEPS(BYTE_LEVEL), BERT_TEMPLATE,
	    .is_deberta = true},
	{"GPT2 CodeGen", FAMILY_BYTE_LEVEL, GPT_ROLES, STEPS(BYTE_LEVEL), .framing = FRAMING_BOS_IF_BARE},
	{"GPTNeoX", FAMILY_BYTE_LEVEL, GPT_ROLES, {[ROLE_PAD] = "<|padding|>"}, STEPS(NFC, BYTE_LEVEL),
	    .framing = FRAMING_ALWAYS, .frames_v5 = true},
	{"Qwen2", FAMILY_BYTE_LEVEL, QWEN_ROLES, .states_roles_v4 = true, .resets_flags_v5 = true,
	    STEPS(NFC, SPLIT_BY(PATTERN_QWEN, false), BYTES_ONLY)},
	{"Qwen3_5", FAMILY_BYTE_LEVEL, QWEN_ROLES, STEPS(NFC, SPLIT_BY(PATTERN_QWEN_3_5, false), BYTES_ONLY)},
	{"Cohere", FAMILY_BYTE_LEVEL,
	    {[ROLE_BOS] = "<BOS_TOKEN>", [ROLE_EOS] = "<|END_OF_TURN_TOKEN|>", [ROLE_UNK] = "<UNK>"},
	    {[ROLE_SEP] = "<SEP>", [ROLE_PAD] = "<PAD>", [ROLE_CLS] = "<CLS>", [ROLE_MASK] = "<MASK_TOKEN>"},
	    .resets_flags_v5 = true, .pads_left = true,
	    STEPS(NFC, SPLIT(ALWAYS, {"type": "Digits", "individual_digits": true}), BYTE_LEVEL),
	    .prefixes_sequence_v4 = true, .framing = FRAMING_ALWAYS, .adds_bos = true},
	{"CLIP", FAMILY_BYTE_LEVEL, {[ROLE_BOS] = "<|startoftext|>", [ROLE_EOS] = "<|endoftext|>",
	    [ROLE_UNK] = "<|endoftext|>", [ROLE_PAD] = "<|endoftext|>"},
	    STEPS(NFC, NORMALIZE(ALWAYS, {"type": "Replace", "pattern": {"Regex": "\\s+"}, "content": " "}),
		NORMALIZE(ALWAYS, {"type": "Lowercase"}), SPLIT_BY(PATTERN_CLIP, true), BYTE_LEVEL),
	    FAIRSEQ_TEMPLATE(BOS, EOS), .one_segment = true, .suffix = "</w>"},

	{"XLMRoberta", FAMILY_SENTENCEPIECE, FAIRSEQ_ROLES("<unk>"), .mask_strips_v4 = true, .unknown_v5 = 3,
	    STEPS(CHARSMAP, MARKED_WORDS), FAIRSEQ_TEMPLATE(BOS, EOS), .one_segment = true,
	    .opening_pieces = "<s> <pad> </s> <unk>", 3, "<mask>"},
	{"Camembert", FAMILY_SENTENCEPIECE, FAIRSEQ_ROLES("<unk>"), .extras = "<s>NOTUSED </s>NOTUSED <unk>NOTUSED",
	    .mask_strips_v4 = true, .mask_strips_v5 = true,
	    STEPS(CHARSMAP, MARKED_WORDS), FAIRSEQ_TEMPLATE(BOS, EOS), .one_segment = true,
	    .opening_pieces = "<s>NOTUSED <pad> </s>NOTUSED <unk> <unk>NOTUSED", 1, "<mask>"},
	{"DebertaV2", FAMILY_SENTENCEPIECE, {BERT_ROLES("[UNK]", "[PAD]"), BERT_ENDS},
	    STEPS(NORMALIZE(IF_LOWERCASE, {"type": "Lowercase"}), CHARSMAP,
		NORMALIZE(UNLESS_CHARSMAP, {"type": "Replace", "pattern": {"Regex": "\\s{2,}|[\\n\\r\\t]"}, "content": " "}),
		NORMALIZE(UNLESS_CHARSMAP, {"type": "NFC"}),
		NORMALIZE(ALWAYS, {"type": "Strip", "strip_left": false, "strip_right": true}),
		NORMALIZE(IF_CHARSMAP, {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}),
		SPLIT(IF_SPLITS_PUNCTUATION, {"type": "Punctuation", "behavior": "Isolated"}), METASPACE),
	    BERT_TEMPLATE},
	{"Albert", FAMILY_SENTENCEPIECE, {BERT_ROLES("<unk>", "<pad>"), BERT_ENDS}, .mask_strips_v4 = true, .unknown_v5 = 1,
	    STEPS(NORMALIZE(ALWAYS, {"type": "Replace", "pattern": {"String": "``"}, "content": "\""}),
		NORMALIZE(ALWAYS, {"type": "Replace", "pattern": {"String": "''"}, "content": "\""}),
		NORMALIZE(UNLESS_KEEPS_ACCENTS, {"type": "NFKD"}), NORMALIZE(UNLESS_KEEPS_ACCENTS, {"type": "StripAccents"}),
		NORMALIZE(IF_LOWERCASE, {"type": "Lowercase"}), CHARSMAP, MARKED_WORDS),
	    .lowercases = true, BERT_TEMPLATE, .parts_commas = true},
	{"T5 MT5", FAMILY_SENTENCEPIECE, {[ROLE_EOS] = "</s>", [ROLE_UNK] = "<unk>", [ROLE_PAD] = "<pad>"},
	    .extra_ids = 100, .unknown_v5 = 2, STEPS(CHARSMAP, MARKED_WORDS), .rebuilds_v4 = true,
	    .template = "A [SEP] B [SEP]", ROLE_COUNT, ROLE_EOS, .one_segment = true},
	{"Llama", FAMILY_SENTENCEPIECE, {LLAMA_ROLES}, .pads_left = true,
	    STEPS(SPLIT(ALWAYS, {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first", "split": false})),
	    .rebuilds_v4 = true, .has_legacy = true, .framing = FRAMING_ALWAYS, .adds_bos = true, .has_byte_fallback = true,
	    .decoder = "[" UNMARK JSON(, {"type": "Strip", "content": " ", "start": 1, "stop": 0}) "]"},
	{"Gemma", FAMILY_SENTENCEPIECE,
	    {[ROLE_BOS] = "<bos>", [ROLE_EOS] = "<eos>", [ROLE_UNK] = "<unk>", [ROLE_PAD] = "<pad>"},
	    {[ROLE_MASK] = "<mask>"}, .pads_left = true,
	    STEPS(NORMALIZE(ALWAYS, {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}),
		SPLIT(ALWAYS, {"type": "Split", "pattern": {"String": " "}, "behavior": "MergedWithPrevious", "invert": false})),
	    .framing = FRAMING_ALWAYS, .adds_bos = true, .has_byte_fallback = true, .decoder = "[" UNMARK "]"},

	{"PreTrained TokenizersBackend", FAMILY_GENERIC},
	{"Bloom", FAMILY_GENERIC, {LLAMA_ROLES, [ROLE_PAD] = "<pad>"}, .prefixes_sequence_v4 = true},

	{"CodeLlama", FAMILY_OTHER, {LLAMA_ROLES}, .extras = "▁<PRE> ▁<MID> ▁<SUF> ▁<EOT>", .pads_left = true,
	    .framing = FRAMING_ALWAYS, .adds_bos = true, .frames_v5 = true},
	{"Barthez", FAMILY_OTHER, FAIRSEQ_ROLES("<unk>"), .mask_strips_v4 = true, .mask_strips_v5 = true},
	{"BigBird", FAMILY_OTHER, {BERT_ROLES("<unk>", "<pad>"), [ROLE_BOS] = "<s>", [ROLE_EOS] = "</s>"},
	    .mask_strips_v4 = true, .mask_strips_v5 = true},
	{"FNet RemBert", FAMILY_OTHER, {BERT_ROLES("<unk>", "<pad>"), BERT_ENDS}, .mask_strips_v4 = true},
	{"Herbert", FAMILY_OTHER, {[ROLE_UNK] = "<unk>", [ROLE_SEP] = "</s>", [ROLE_PAD] = "<pad>", [ROLE_CLS] = "<s>",
	    [ROLE_MASK] = "<mask>"}},
	{"OpenAIGPT", FAMILY_OTHER, {[ROLE_UNK] = "<unk>"}},
	{"Reformer", FAMILY_OTHER, {[ROLE_EOS] = "</s>", [ROLE_UNK] = "<unk>"}},

	{"BertJapanese Bertweet CpmAnt Flaubert Marian MBart MBart50 M2M100 Nllb Phobert RoCBert RoFormer "
	    "Whisper XLM XLNet", FAMILY_FOREIGN},
};
/* clang-format on */

const struct tokenizer_class *
class_named(struct span name)
{
	for (size_t i = 0; i < COUNT_OF(classes); i++)
		if (span_is_listed(name, classes[i].names))
			return &classes[i];
	return NULL;
}
