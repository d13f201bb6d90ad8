/* What a folder's class and keys do to the normalizer, the pre-tokenizer and the decoder. */
#include <stdlib.h>

#include "load/bare_case.h"
#include "load/class_patterns.h"
#include "load/class_steps.h"

/* fix_mistral_regex applies only to a vocabulary with more entries. */
#define MISTRAL_SIZE 100000

#define MISTRAL_TYPES "\"mistral\" \"mistral3\" \"voxtral\" \"ministral\" \"pixtral\""

/* Overlay the keys on a recipe. */
static int
read_bert_keys(const struct folder *f, struct recipe *r, struct error *err)
{
	const struct jsonfile *config = &f->files[FOLDER_CONFIG];
	bool ideographs = r->ideographs != IDEOGRAPHS_NONE;

	if (folder_flag(f, "do_lower_case", &r->lowercase, err) < 0 ||
	    folder_flag(f, "tokenize_chinese_chars", &ideographs, err) < 0)
		return -1;
	r->ideographs = ideographs ? IDEOGRAPHS_HF : IDEOGRAPHS_NONE;
	return recipe_read_accents(r, config->text, err) < 0 ?
	    jsonfile_locate(config, json_get(config->text, "strip_accents"), err) :
	    0;
}

static bool
is_plain_bert(const struct model_builder *b)
{
	const struct wordpiece *w = &b->model.subword.wordpiece;

	return b->about.recipe.removal == REMOVE_CONTROL && !b->about.own_pretokenizer &&
	    b->about.recipe.punctuation == PUNCT_BOTH &&
	    b->model.subword.kind == &subword_wordpiece && w->max_word == 100 &&
	    span_is(marker_text(&w->marker), "##");
}

/* A key that is absent has the class's default, which then overrules the tokenizer.json. */
static int
apply_bert_keys(struct folder *f, struct error *err)
{
	struct model_builder *b = f->builder;
	struct recipe *own = &b->about.recipe, stated = {.lowercase = true};
	struct classes c = f->classes;
	bool bare = folder_is_bare(f);

	if (read_bert_keys(f, &stated, err) < 0)
		return -1;

	bool differs = own->lowercase != stated.lowercase || own->ideographs != stated.ideographs ||
	    recipe_strips_accents(own) != recipe_strips_accents(&stated);
	bool both_apply = classes_lead(c)->family == FAMILY_BERT && b->has_bert_normalizer &&
	    c.v5 != NULL && c.v5->family == FAMILY_BERT && !c.v5->keeps_file_v5;

	if (!bare && !both_apply) {
		f->disputes[DISPUTE_STEPS] |=
		    differs || !b->has_bert_normalizer || !is_plain_bert(b);
		return 0;
	}
	b->about.lowercases_by_default =
	    json_is_none(folder_value(f, FOLDER_CONFIG, "do_lower_case")) &&
	    (bare ? vocab_looks_cased(&b->model.vocab) : !own->lowercase);
	f->changes_normalizer = !bare && differs;
	b->case_known = true;

	bool drops_case = c.v5 != NULL && c.v5->drops_case_key_v5;

	/* Follow version 5, since only it fits the added tokens to a changed normalizer. */
	own->lowercase = stated.lowercase || (drops_case && f->changes_normalizer);
	own->accents = stated.accents;
	if (bare || c.v4 == NULL || !c.v4->keeps_ideographs_v4)
		own->ideographs = stated.ideographs;
	f->disputes[DISPUTE_STEPS] |= own->ideographs != stated.ideographs || !is_plain_bert(b) ||
	    (drops_case && !stated.lowercase);
	return 0;
}

/* With no class to supply defaults, the entries of a vocab.txt show what the keys do not say. */
static int
apply_keys_alone(struct folder *f, struct error *err)
{
	f->builder->case_known |= !json_is_none(folder_value(f, FOLDER_CONFIG, "do_lower_case"));
	return read_bert_keys(f, &f->builder->about.recipe, err);
}

/* Version 4 sets it in a pre-tokenizer that is just ByteLevel, whatever the class. */
static int
apply_prefix_space(struct folder *f, struct error *err)
{
	struct model_builder *b = f->builder;
	struct steps *steps = &b->model.pretokenizer;
	struct classes c = f->classes;
	bool wanted = false, trims = b->model.trimming != TRIM_NONE;
	bool is_null = json_type(folder_value(f, FOLDER_CONFIG, "add_prefix_space")) == JSON_NULL;

	if (steps->count == 0 || !step_is(steps_last(steps), "ByteLevel"))
		return 0;
	if (folder_flag(f, "add_prefix_space", &wanted, err) < 0 ||
	    folder_flag(f, "trim_offsets", &trims, err) < 0)
		return -1;

	/* Cohere and BLOOM also switch it on inside a Sequence. */
	bool sets_v4 = c.v4 != NULL && !is_null &&
	    (steps->count == 1 || (wanted && c.v4->prefixes_sequence_v4));
	bool sets_v5 = c.v5->family == FAMILY_BYTE_LEVEL && c.v5->suffix == NULL;

	if (!sets_v5 || (!sets_v4 && c.v4 != NULL)) {
		f->disputes[DISPUTE_STEPS] |= sets_v4 && steps_last(steps)->prefixed != wanted;
		return 0;
	}
	if (b->trims_as_roberta)
		b->model.trimming = trims ? TRIM_ALL : TRIM_NONE;
	steps_last(steps)->prefixed = wanted;
	(void)builder_set_prefix_space(b, wanted); /* for the trimming */
	return 0;
}

/* Version 5 also gives the subword model the class's own settings. */
static bool
has_subword_of(const struct model *m, const struct tokenizer_class *class)
{
	const struct subword *s = &m->subword;
	bool merges = class->family == FAMILY_BYTE_LEVEL || class->has_byte_fallback;

	return s->kind == (merges ? &subword_bpe : &subword_unigram) && !s->bpe.ignore_merges &&
	    s->fallback.wanted == class->has_byte_fallback && s->bpe.prefix.len == 0 &&
	    span_is(marker_text(&s->bpe.suffix), class->suffix != NULL ? class->suffix : "");
}

/* Version 4 strips the end of a text for T5, and version 5 splits at white space. */
static void
drop_last_spaces(struct model_builder *b, struct class_steps *v5)
{
	struct steps own = b->model.pretokenizer;

	if (steps_find(&b->model.normalizer, "Strip") != NULL)
		return;
	b->model.pretokenizer = v5->pretokenizer;
	v5->pretokenizer = own;
}

/* Where both versions build the steps anew, those of the tokenizer.json give way. */
static int
compare_steps(struct folder *f, struct class_steps *v4, struct class_steps *v5, struct error *err)
{
	const struct model *m = &f->builder->model;
	struct classes c = f->classes;
	struct span prefixed = folder_value(f, FOLDER_CONFIG, "add_prefix_space");
	bool v5_differs = false;

	if (c.v5->steps != NULL) {
		if (class_steps_build(v5, f, c.v5, false, err) < 0)
			return -1;
		v5_differs = !class_steps_match(v5, m);
		f->disputes[DISPUTE_STEPS] |= v5_differs || !has_subword_of(m, c.v5) ||
		    (c.v5->family == FAMILY_SENTENCEPIECE && span_is(prefixed, "false") &&
			!c.v5->has_byte_fallback);
	}
	if (c.v4 == NULL || !c.v4->rebuilds_v4 || json_is_none(prefixed) ||
	    !has_subword_of(m, c.v4))
		return 0;
	if (!c.v4->has_legacy) {
		f->disputes[DISPUTE_STEPS] = true;
		if (c.v4 == c.v5)
			drop_last_spaces(f->builder, v5);
		return 0;
	}
	if (class_steps_build(v4, f, c.v4, true, err) < 0)
		return -1;
	if (class_steps_match(v4, m))
		return 0;
	f->disputes[DISPUTE_STEPS] = true;
	return v5_differs && c.v4 == c.v5 ? class_steps_install(v5, f->builder, err) : 0;
}

static int
build_steps(struct folder *f, struct class_steps *lead, struct class_steps *v5, struct error *err)
{
	struct model_builder *b = f->builder;
	const struct tokenizer_class *class = classes_lead(f->classes), *other = f->classes.v5;
	bool trims = true;

	if (class_steps_build(lead, f, class, f->classes.v4 != NULL, err) < 0 ||
	    class_steps_install(lead, b, err) < 0 ||
	    folder_flag(f, "trim_offsets", &trims, err) < 0)
		return -1;
	/* The two convert a .model file in ways of their own. */
	if (class->family == FAMILY_SENTENCEPIECE) {
		f->disputes[DISPUTE_STEPS] = true;
		return 0;
	}
	if (class->suffix != NULL) {
		marker_set(&b->model.subword.bpe.suffix, span_of(class->suffix));
		b->drops_unknown = false;
	}
	b->trims_as_roberta = class->trims_offsets;
	b->model.trimming = b->trims_as_roberta && trims ? TRIM_ALL : TRIM_NONE;
	(void)builder_set_prefix_space(b, steps_last(&b->model.pretokenizer)->prefixed);
	if (other == NULL || other == class)
		return 0;
	if (class_steps_build(v5, f, other, false, err) < 0)
		return -1;
	f->disputes[DISPUTE_STEPS] = !class_steps_match(v5, &b->model);
	return 0;
}

static int
apply_class_steps(struct folder *f, struct error *err)
{
	struct class_steps *steps = calloc(2, sizeof(*steps));
	int rc;

	if (steps == NULL)
		return error_memory(err);
	rc = (folder_is_bare(f) ? build_steps : compare_steps)(f, &steps[0], &steps[1], err);
	class_steps_free(&steps[0]);
	class_steps_free(&steps[1]);
	free(steps);
	return rc;
}

/* A version, such as "4.57.1", as a number that keeps their order. */
static uint64_t
version_number(struct span json)
{
	struct span rest = json_unquoted(json);
	uint64_t number = 0;

	for (int i = 0; i < 3; i++) {
		uint64_t part;

		number =
		    number * 1000 + (span_number(span_take(&rest, '.'), 999, &part) ? part : 0);
	}
	return number;
}

/* Early Tekken folders have a wrong expression, and this key asks for the right one. */
static int
fix_mistral_regex(struct folder *f, struct error *err)
{
	struct model *m = &f->builder->model;
	struct span type = folder_value(f, FOLDER_NETWORK, "model_type");
	uint64_t version = version_number(folder_value(f, FOLDER_NETWORK, "transformers_version"));
	struct step *first = m->pretokenizer.list;

	if (!span_is(folder_value(f, FOLDER_CONFIG, "fix_mistral_regex"), "true") ||
	    m->vocab.count <= MISTRAL_SIZE || m->pretokenizer.count == 0 ||
	    f->files[FOLDER_NETWORK].text.len == 0 || version >= 5000000)
		return 0;
	if (!json_is_none(type) && !span_is_listed(type, MISTRAL_TYPES)) {
		f->disputes[DISPUTE_STEPS] |=
		    f->classes.v4 != NULL && (version == 0 || version > 4057002);
		return 0;
	}
	if (m->pretokenizer.count < 2 || !step_is(first, "Split"))
		return error_set(err,
		    "%s: wptok cannot reproduce fix_mistral_regex for this pre-tokenizer",
		    f->files[FOLDER_CONFIG].path);
	pattern_free(&first->pattern);
	*first = (struct step){first->kind, .behavior = SPLIT_ISOLATED};
	return pattern_init(&first->pattern, span_of(PATTERN_TEKKEN), true, err);
}

/* sentence-transformers lowercases the text before all else, and leaves its accents. */
static int
lowercase_first(struct model_builder *b, struct error *err)
{
	struct steps *steps = &b->model.normalizer;
	struct recipe *r = &b->about.recipe;

	if (b->about.own_normalizer.len == 0) {
		if (!b->case_known)
			bare_case_infer(r, &b->model.vocab);
		r->accents = r->lowercase || recipe_strips_accents(r) ? r->accents : ACCENTS_KEEP;
		b->case_known = r->lowercase = true;
		return 0;
	}
	if (steps_find(steps, "Lowercase") != NULL)
		return 0;
	if (steps_add(steps, &stage_normalizer, "Lowercase", (struct step){0}, err) < 0)
		return -1;

	struct step lowercase = *steps_last(steps);

	memmove(steps->list + 1, steps->list, (steps->count - 1) * sizeof(lowercase));
	steps->list[0] = lowercase;
	return builder_own_normalizer(b, err);
}

/* CLIP's class turns the suffix into a space after decoding, and trims the text. */
static int
decode_suffix(struct model_builder *b, struct error *err)
{
	static const char *const steps[] = {
	    "{\"type\": \"Replace\", \"pattern\": {\"String\": \"</w>\"}, \"content\": \" \"}",
	    "{\"type\": \"Replace\", \"pattern\": {\"Regex\": \"\\\\A\\\\s+|\\\\s+\\\\z\"}, \"content\": \"\"}"};

	for (size_t i = 0; i < COUNT_OF(steps) && !b->model.decoder.is_absent; i++)
		if (steps_read(&b->model.decoder.steps, &stage_decoder, span_of(steps[i]), err) < 0)
			return -1;
	return 0;
}

static int
apply_classes(struct folder *f, struct error *err)
{
	const struct tokenizer_class *lead = classes_lead(f->classes), *v5 = f->classes.v5;

	if (folder_is_bare(f) && lead->family == FAMILY_GENERIC)
		return f->source == FOLDER_VOCAB ? apply_keys_alone(f, err) : 0;
	if (folder_is_bare(f))
		return lead->family == FAMILY_BERT ? apply_bert_keys(f, err) :
						     apply_class_steps(f, err);
	if ((lead->family == FAMILY_BERT || v5->family == FAMILY_BERT) &&
	    apply_bert_keys(f, err) < 0)
		return -1;
	f->disputes[DISPUTE_STEPS] |= v5->family == FAMILY_OTHER;
	if (apply_prefix_space(f, err) < 0)
		return -1;
	return apply_class_steps(f, err);
}

int
folder_apply_steps(struct folder *f, struct error *err)
{
	if (apply_classes(f, err) < 0 || fix_mistral_regex(f, err) < 0 ||
	    (classes_lead(f->classes)->suffix != NULL && decode_suffix(f->builder, err) < 0))
		return -1;
	return span_is(folder_value(f, FOLDER_SENTENCES, "do_lower_case"), "true") ?
	    lowercase_first(f->builder, err) :
	    0;
}
