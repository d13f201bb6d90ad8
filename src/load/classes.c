#include "load/classes.h"

#include "base/json.h"

/* clang-format off */
#define BERT_ROLES {[ROLE_UNK] = "[UNK]", [ROLE_SEP] = "[SEP]", [ROLE_PAD] = "[PAD]", \
	[ROLE_CLS] = "[CLS]", [ROLE_MASK] = "[MASK]"}
#define FAIRSEQ_ROLES(unk) {[ROLE_BOS] = "<s>", [ROLE_EOS] = "</s>", [ROLE_UNK] = (unk), \
	[ROLE_SEP] = "</s>", [ROLE_PAD] = "<pad>", [ROLE_CLS] = "<s>", [ROLE_MASK] = "<mask>"}

static const struct tokenizer_class classes[] = {
	{"Bert ConvBert DistilBert DPRContextEncoder DPRQuestionEncoder DPRReader Electra Ernie "
	    "LayoutLM Lxmert MobileBert Realm RetriBert SqueezeBert",
	    "bert convbert distilbert dpr electra ernie layoutlm lxmert megatron-bert mobilebert "
	    "qdqbert realm retribert squeezebert",
	    FAMILY_BERT, "[CLS] A [SEP] B [SEP]", BERT_ROLES},
	{"MPNet", "mpnet",
	    FAMILY_BERT, "[CLS] A [SEP] [SEP] B [SEP]", FAIRSEQ_ROLES("[UNK]"), true},
	{"Roberta Bart Longformer LED", "roberta roberta-prelayernorm bart longformer led data2vec-text",
	    FAMILY_BYTE_LEVEL, "[CLS] A [SEP] [SEP] B [SEP]", FAIRSEQ_ROLES("<unk>"), true},
	{"Deberta", "deberta",
	    FAMILY_BYTE_LEVEL, NULL, BERT_ROLES},
	{"GPT2", "gpt2",
	    FAMILY_BYTE_LEVEL, "A", {[ROLE_BOS] = "<|endoftext|>", [ROLE_EOS] = "<|endoftext|>",
	    [ROLE_UNK] = "<|endoftext|>"}},
	{"XLMRoberta Camembert", "xlm-roberta xlm-roberta-xl camembert",
	    FAMILY_GENERIC, NULL, FAIRSEQ_ROLES("<unk>"), true},
	{"DebertaV2", "deberta-v2",
	    FAMILY_GENERIC, NULL, BERT_ROLES},
	{"Albert", "albert",
	    FAMILY_GENERIC, NULL, {[ROLE_UNK] = "<unk>", [ROLE_SEP] = "[SEP]", [ROLE_PAD] = "<pad>",
	    [ROLE_CLS] = "[CLS]", [ROLE_MASK] = "[MASK]"}, true},
	{"T5 MT5", "t5 mt5 longt5",
	    FAMILY_GENERIC, NULL, {[ROLE_EOS] = "</s>", [ROLE_UNK] = "<unk>", [ROLE_PAD] = "<pad>"}},
	{"PreTrained TokenizersBackend", "modernbert",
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
