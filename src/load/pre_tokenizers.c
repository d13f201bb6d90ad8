/* The pre-tokenizer of a tokenizer.json. */
#include "load/components.h"

#define PUNCTUATION (UNICODE_PUNCTUATION | UNICODE_ASCII_PUNCTUATION)

static int
add_step(struct jsonfile *f, struct span value, struct pretokenizer_step step, struct error *err)
{
	if (pretokenizer_add(&f->builder->model.pretokenizer, step))
		return 0;
	return jsonfile_error(
	    f, value, err, "the pre_tokenizer has more than %d steps", PRETOKENIZER_STEPS_MAX);
}

static int
add_split(struct jsonfile *f, struct span value, unsigned classes, enum split_behavior behavior,
    struct error *err)
{
	return add_step(
	    f, value, (struct pretokenizer_step){PRETOKENIZE_SPLIT, classes, behavior}, err);
}

/* Split at white space, and then perhaps at the characters of some other classes. */
static int
read_white_space(struct jsonfile *f, struct span value, int classes, struct error *err)
{
	if (add_split(f, value, UNICODE_SPACE, SPLIT_REMOVED, err) < 0)
		return -1;
	if (classes == 0)
		return 0;
	return add_split(f, value, (unsigned)classes,
	    classes == PUNCTUATION ? SPLIT_ISOLATED : SPLIT_CONTIGUOUS, err);
}

static int
read_punctuation(struct jsonfile *f, struct span value, int classes, struct error *err)
{
	size_t behavior = SPLIT_ISOLATED;

	if (jsonfile_choice(f, value, "behavior", split_behavior_names, &behavior, err) < 0)
		return -1;
	return add_split(f, value, (unsigned)classes, (enum split_behavior)behavior, err);
}

static int
read_digits(struct jsonfile *f, struct span value, int classes, struct error *err)
{
	bool each = false;

	if (jsonfile_flag(f, value, "individual_digits", &each, err) < 0)
		return -1;
	return add_split(
	    f, value, (unsigned)classes, each ? SPLIT_ISOLATED : SPLIT_CONTIGUOUS, err);
}

/* Each of them can double the text. */
#define BYTE_LEVELS_MAX 8

static size_t
count_byte_levels(const struct pretokenizer *p)
{
	size_t count = 0;

	for (size_t i = 0; i < p->count; i++)
		count += p->steps[i].kind == PRETOKENIZE_BYTES;
	return count;
}

static int
read_byte_level(struct jsonfile *f, struct span value, int unused, struct error *err)
{
	bool prefixed = true, splits = true;

	(void)unused;
	if (count_byte_levels(&f->builder->model.pretokenizer) == BYTE_LEVELS_MAX)
		return jsonfile_error(f, value, err,
		    "the pre_tokenizer multiplies its text, with more than %d ByteLevel steps",
		    BYTE_LEVELS_MAX);
	if (jsonfile_flag(f, value, "add_prefix_space", &prefixed, err) < 0 ||
	    jsonfile_flag(f, value, "use_regex", &splits, err) < 0 ||
	    (prefixed && add_step(f, value, PRETOKENIZER_PREFIX_SPACE, err) < 0) ||
	    (splits &&
		add_step(f, value, (struct pretokenizer_step){PRETOKENIZE_EXPRESSION}, err) < 0))
		return -1;
	return add_step(f, value, (struct pretokenizer_step){PRETOKENIZE_BYTES}, err);
}

static int
read_metaspace(struct jsonfile *f, struct span value, int splits, struct error *err)
{
	struct pretokenizer_step step;

	if (component_metaspace(f, value, &step, err) < 0)
		return -1;
	step.splits = splits;
	return jsonfile_flag(f, value, "split", &step.splits, err) < 0 ?
	    -1 :
	    add_step(f, value, step, err);
}

/* Format 2.0 writes Metaspace's splitting, and ByteLevel's, as a Split. */
static int
read_split(struct jsonfile *f, struct span value, int unused, struct error *err)
{
	struct pretokenizer *p = &f->builder->model.pretokenizer;
	struct pretokenizer_step *last = &p->steps[p->count - (p->count > 0)];
	struct span literal = json_get(json_get(value, "pattern"), "String"), mark = span_of("");
	size_t behavior = SPLIT_ISOLATED;
	bool invert = false;

	(void)unused;
	if (jsonfile_choice(f, value, "behavior", split_behavior_names, &behavior, err) < 0 ||
	    jsonfile_flag(f, value, "invert", &invert, err) < 0 ||
	    (literal.len > 0 && jsonfile_string(f, literal, "Split's pattern", &mark, err) < 0))
		return -1;
	if (!invert && behavior == SPLIT_ISOLATED &&
	    json_is(component_expression(value), PRETOKENIZER_EXPRESSION))
		return add_step(f, value, (struct pretokenizer_step){PRETOKENIZE_EXPRESSION}, err);
	if (invert || behavior != SPLIT_WITH_NEXT || last->kind != PRETOKENIZE_METASPACE ||
	    utf8_length(mark) != 1 || utf8_at(mark.data, 0) != last->mark)
		return jsonfile_error(f, value, err,
		    "wptok cannot reproduce the pre_tokenizer \"Split\" at %.*s",
		    SPAN_SHOWN(literal.len > 0 ? literal : component_expression(value)));
	last->splits = true;
	return 0;
}

static const struct component_kind pre_tokenizers = {"pre_tokenizer", "pretokenizers",
    (const struct component_reader[]){
	{"BertPreTokenizer", read_white_space, PUNCTUATION},
	{"Whitespace", read_white_space, UNICODE_NON_WORD},
	{"WhitespaceSplit", read_white_space},
	{"Punctuation", read_punctuation, PUNCTUATION},
	{"Digits", read_digits, UNICODE_NUMERIC},
	{"ByteLevel", read_byte_level},
	{"Metaspace", read_metaspace, true},
	{"Split", read_split},
	{NULL},
    }};

static int
read_piece_metaspace(struct jsonfile *f, struct span value, int unused, struct error *err)
{
	static const char *const matches[] = {"only_space", "any_unicode", NULL};
	size_t any = 0;

	(void)unused;
	if (jsonfile_choice(f, value, "whitespace_match", matches, &any, err) < 0 ||
	    (any && read_white_space(f, value, 0, err) < 0))
		return -1;
	return read_metaspace(f, value, false, err);
}

static int
read_prefix_space(struct jsonfile *f, struct span value, int unused, struct error *err)
{
	(void)unused;
	return add_step(f, value, PRETOKENIZER_PREFIX_SPACE, err);
}

static const struct component_kind piece_normalizers = {"piece_normalizer", "normalizers",
    (const struct component_reader[]){
	{"Metaspace", read_piece_metaspace},
	{"PrefixSpace", read_prefix_space},
	{NULL},
    }};

int
components_pre_tokenizer(struct jsonfile *f, struct span value, struct span piece_normalizer,
    bool byte_level, struct error *err)
{
	struct description *about = &f->builder->about;
	struct span step = component_unwrap(&pre_tokenizers, value);

	about->own_pretokenizer = byte_level || !json_is_none(piece_normalizer) ||
	    (!component_is(step, "BertPreTokenizer") && !component_is(step, "WhitespaceSplit"));
	if (component_is(step, "WhitespaceSplit"))
		about->recipe.punctuation = PUNCT_NONE;
	if (!about->own_pretokenizer)
		return 0;
	if (component_read(f, &piece_normalizers, piece_normalizer, err) < 0 ||
	    component_read(f, &pre_tokenizers, value, err) < 0)
		return -1;
	return byte_level ? add_step(f, value, (struct pretokenizer_step){PRETOKENIZE_BYTES}, err) :
			    0;
}
