/* What a folder's class supplies where there is no tokenizer.json to state it. */
#include "load/components.h"
#include "load/folder.h"
#include "load/sentencepiece.h"

#define EXTRA_IDS_MAX 10000

/* ALBERT keeps a comma apart from the digit before it.  transformers does so by this penalty. */
#define COMMA_PENALTY 100

static int
add_expression(struct model *m, const struct tokenizer_class *class, struct error *err)
{
	struct steps *steps = &m->pretokenizer;
	struct step bytes = *steps_last(steps),
		    split = {.pattern.is_regex = true, .behavior = SPLIT_ISOLATED};

	/* CLIP drops what lies between its words, and splits those once more. */
	if (class->suffix != NULL) {
		split.behavior = SPLIT_REMOVED;
		split.invert = true;
	}
	bytes.splits = class->suffix != NULL;
	steps_drop(steps);
	if (steps_add(steps, &stage_pretokenizer, "Split", split, err) < 0)
		return -1;

	struct pattern *pattern = &steps_last(steps)->pattern;

	buf_add_string(&pattern->source, class->expression);
	if (buf_check(&pattern->source, err) < 0 || pattern_compile(pattern, err) < 0)
		return -1;
	return steps_add(steps, &stage_pretokenizer, "ByteLevel", bytes, err);
}

static int
apply_byte_level(struct jsonfile *config, const struct tokenizer_class *class, struct error *err)
{
	struct model_builder *b = config->builder;

	b->trims_as_roberta = class->roles[ROLE_CLS] != NULL;
	if (class->suffix != NULL) {
		marker_set(&b->model.subword.bpe.suffix, span_of(class->suffix));
		b->drops_unknown = false;
	}
	if (class->normalizer != NULL) {
		b->about.own_normalizer.len = 0;
		if (components_normalizer(config, span_of(class->normalizer), err) < 0)
			return -1;
	}
	return class->expression != NULL ? add_expression(&b->model, class, err) : 0;
}

/* The steps that a class takes before it calls the library. */
static int
add_preprocessing(struct jsonfile *config, const struct tokenizer_class *class, struct error *err)
{
	bool lowercase = class->is_albert, accents = !class->is_albert, punctuation = false;
	bool has_case = class->roles[ROLE_CLS] != NULL && class->opening_pieces == NULL;

	if (jsonfile_flag(config, config->text, "do_lower_case", &lowercase, err) < 0 ||
	    jsonfile_flag(config, config->text, "keep_accents", &accents, err) < 0 ||
	    jsonfile_flag(config, config->text, "split_by_punct", &punctuation, err) < 0)
		return -1;
	if (punctuation)
		return error_set(err,
		    "%s: wptok cannot reproduce split_by_punct without the tokenizer.json",
		    config->path);

	const struct {
		bool wanted;
		const char *json;
	} steps[] = {
	    {class->is_albert,
		"{\"type\": \"Replace\", \"pattern\": {\"String\": \"``\"}, \"content\": \"\\\"\"}"},
	    {class->is_albert,
		"{\"type\": \"Replace\", \"pattern\": {\"String\": \"''\"}, \"content\": \"\\\"\"}"},
	    {class->is_albert && !accents, "{\"type\": \"NFKD\"}"},
	    {class->is_albert && !accents, "{\"type\": \"StripAccents\"}"},
	    {has_case && lowercase, "{\"type\": \"Lowercase\"}"}};

	for (size_t i = 0; i < COUNT_OF(steps); i++)
		if (steps[i].wanted &&
		    steps_read(&config->builder->model.normalizer, &stage_normalizer,
			span_of(steps[i].json), err) < 0)
			return -1;
	return 0;
}

static void
penalize_commas(struct model *m)
{
	for (size_t id = 0; id < m->subword.unigram.count; id++) {
		struct span piece = vocab_entry_text(&m->vocab, id);

		if (piece.len > 1 && span_ends(piece, ",") &&
		    unicode_is_digit(utf8_at(piece.data, utf8_back(piece.data, piece.len - 1))))
			m->subword.unigram.scores[id] -= COMMA_PENALTY;
	}
}

/* T5's sentinels follow its pieces, the last one first. */
static int
add_extra_ids(struct jsonfile *config, uint64_t count, struct error *err)
{
	struct span stated = json_get(config->text, "extra_ids");

	if (stated.len > 0 &&
	    jsonfile_number(config, stated, "extra_ids", EXTRA_IDS_MAX, &count, err) < 0)
		return -1;
	while (count-- > 0) {
		config->scratch.len = 0;
		buf_printf(&config->scratch, "<extra_id_%u>", (unsigned)count);
		if (buf_check(&config->scratch, err) < 0 ||
		    builder_add_special(config->builder, buf_span(&config->scratch), err) < 0)
			return -1;
	}
	return 0;
}

static int
apply_sentencepiece(struct jsonfile *config, const struct tokenizer_class *class, struct error *err)
{
	struct model_builder *b = config->builder;
	bool legacy = true, prefixed = true;

	if (jsonfile_flag(config, config->text, "legacy", &legacy, err) < 0 ||
	    jsonfile_flag(config, config->text, "add_prefix_space", &prefixed, err) < 0 ||
	    add_preprocessing(config, class, err) < 0 ||
	    sentencepiece_parse(b, buf_span(&b->sentencepiece), class, err) < 0)
		return -1;

	struct step *step = steps_last(&b->model.normalizer);

	if (!prefixed || (!legacy && step->scheme == PREFIX_ALWAYS))
		step->scheme = prefixed ? PREFIX_FIRST : PREFIX_NEVER;
	b->model.decoder.steps.list[0].prefixed &= prefixed;
	b->bare = true;
	if (class->is_albert)
		penalize_commas(&b->model);
	return class->extra_ids > 0 ? add_extra_ids(config, class->extra_ids, err) : 0;
}

int
folder_apply_recipe(struct jsonfile *config, const struct tokenizer_class *class, struct error *err)
{
	if ((class->family == FAMILY_BYTE_LEVEL && apply_byte_level(config, class, err) < 0) ||
	    (class->family == FAMILY_SENTENCEPIECE && apply_sentencepiece(config, class, err) < 0))
		return -1;
	config->builder->template = class->template;
	config->builder->one_segment = class->one_segment;
	return 0;
}

/* The id of a role's token, if the flag is set and the model has the token; else -1. */
static int32_t
framing_id(const struct model_builder *b, enum role role, bool wanted)
{
	return wanted && b->roles[role].len > 0 ? model_find(&b->model, buf_span(&b->roles[role])) :
						  -1;
}

/* Each text of a pair gets the tokens, in its own segment. */
static void
frame(struct model_builder *b, int32_t bos, int32_t eos)
{
	b->template = NULL;
	for (int32_t texts = 1; texts <= 2; texts++)
		for (int32_t text = 0; text < texts; text++) {
			struct template *t = &b->model.templates[texts - 1];

			if (bos >= 0)
				t->slots[t->count++] = (struct template_slot){bos, -1, text};
			t->slots[t->count++] = (struct template_slot){0, text, text};
			if (eos >= 0)
				t->slots[t->count++] = (struct template_slot){eos, -1, text};
		}
}

static void
note_other_framing(const struct jsonfile *config, const char *key, int32_t bos, int32_t eos)
{
	struct model_builder *b = config->builder;
	struct span opening = bos >= 0 ? buf_span(&b->roles[ROLE_BOS]) : span_of("");
	struct span closing = eos >= 0 ? buf_span(&b->roles[ROLE_EOS]) : span_of("");

	buf_printf(&b->about.notes,
	    "%s: %s goes against the template of tokenizer.json, which is followed; "
	    "for the other result, put 'template: \"%.*s%sA%s%.*s\"' in a file for -c\n",
	    config->path, key, SPAN_SHOWN(opening), bos >= 0 ? " " : "", eos >= 0 ? " " : "",
	    SPAN_SHOWN(closing));
}

int
folder_apply_framing(
    struct jsonfile *config, const struct tokenizer_class *class, struct error *err)
{
	struct model_builder *b = config->builder;
	const struct template *t = &b->model.templates[0];

	if (b->bare ? class == NULL || !class->frames :
		      class != NULL && !class->frames && class->family != FAMILY_GENERIC)
		return 0;

	bool opens = !b->bare && t->slots[0].text < 0,
	     closes = !b->bare && t->slots[t->count - 1].text < 0;
	bool adds_bos = b->bare ? class->adds_bos : opens, adds_eos = closes;

	if (jsonfile_flag(config, config->text, "add_bos_token", &adds_bos, err) < 0 ||
	    jsonfile_flag(config, config->text, "add_eos_token", &adds_eos, err) < 0)
		return -1;

	int32_t bos = framing_id(b, ROLE_BOS, adds_bos), eos = framing_id(b, ROLE_EOS, adds_eos);
	bool bos_differs = adds_bos != opens && (opens || bos >= 0),
	     eos_differs = adds_eos != closes && (closes || eos >= 0);

	if (b->bare)
		frame(b, bos, eos);
	else if (bos_differs || eos_differs)
		note_other_framing(
		    config, bos_differs ? "add_bos_token" : "add_eos_token", bos, eos);
	return 0;
}
