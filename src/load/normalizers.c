/* The normalizer of a tokenizer.json. */
#include "base/base64.h"
#include "load/components.h"
#include "token/normalize/charsmap.h"

static int
too_many(struct jsonfile *f, struct span value, struct error *err)
{
	return jsonfile_error(
	    f, value, err, "the normalizer has more than %d steps", NORMALIZER_STEPS_MAX);
}

static int
add_step(struct jsonfile *f, struct span value, int kind, struct error *err)
{
	return normalizer_add(&f->builder->model.normalizer, (enum normalizer_kind)kind) == NULL ?
	    too_many(f, value, err) :
	    0;
}

static struct normalizer_step *
last_step(const struct jsonfile *f)
{
	struct normalizer *n = &f->builder->model.normalizer;

	return &n->steps[n->count - 1];
}

static int
read_recipe(struct jsonfile *f, struct span value, struct recipe *r, struct error *err)
{
	bool clean = true, ideographs = true;

	r->lowercase = true;
	if (jsonfile_flag(f, value, "clean_text", &clean, err) < 0 ||
	    jsonfile_flag(f, value, "handle_chinese_chars", &ideographs, err) < 0 ||
	    jsonfile_flag(f, value, "lowercase", &r->lowercase, err) < 0)
		return -1;
	r->removal = clean ? REMOVE_CONTROL : REMOVE_NONE;
	r->ideographs = ideographs ? IDEOGRAPHS_HF : IDEOGRAPHS_NONE;
	return jsonfile_accents(f, value, r, err);
}

static int
read_bert(struct jsonfile *f, struct span value, int unused, struct error *err)
{
	struct recipe r = {0};

	(void)unused;
	if (read_recipe(f, value, &r, err) < 0)
		return -1;
	return recipe_add_normalizer(&r, &f->builder->model.normalizer) ? 0 :
									  too_many(f, value, err);
}

static int
read_strip(struct jsonfile *f, struct span value, int unused, struct error *err)
{
	bool left = true, right = true;

	(void)unused;
	if (jsonfile_flag(f, value, "strip_left", &left, err) < 0 ||
	    jsonfile_flag(f, value, "strip_right", &right, err) < 0 ||
	    (left && add_step(f, value, NORMALIZE_STRIP_LEFT, err) < 0))
		return -1;
	return right ? add_step(f, value, NORMALIZE_STRIP_RIGHT, err) : 0;
}

static int
copy_string(
    struct jsonfile *f, struct span value, const char *what, struct buf *to, struct error *err)
{
	struct span text;

	if (jsonfile_string(f, value, what, &text, err) < 0)
		return -1;
	if (text.len > CHARSMAP_TEXT_MAX)
		return jsonfile_error(
		    f, value, err, "%s is longer than %d bytes", what, CHARSMAP_TEXT_MAX);
	buf_add(to, text);
	return buf_check(to, err);
}

static int
read_replace(struct jsonfile *f, struct span value, int unused, struct error *err)
{
	struct span expression = component_expression(value);
	struct span literal = json_get(json_get(value, "pattern"), "String");
	bool spaces = json_is(expression, " {2,}");

	(void)unused;
	if (!spaces && (expression.len > 0 || json_is(literal, "")))
		return jsonfile_error(f, value, err,
		    "wptok cannot reproduce the normalizer Replace of %.*s",
		    SPAN_SHOWN(expression.len > 0 ? expression : literal));
	if (add_step(f, value, spaces ? NORMALIZE_REPLACE_SPACES : NORMALIZE_REPLACE, err) < 0 ||
	    (!spaces &&
		copy_string(f, literal, "Replace's pattern", &last_step(f)->pattern, err) < 0))
		return -1;
	return copy_string(
	    f, json_get(value, "content"), "Replace's content", &last_step(f)->content, err);
}

static int
read_charsmap(struct jsonfile *f, struct span value, int kind, struct error *err)
{
	struct span text;

	if (add_step(f, value, kind, err) < 0 ||
	    jsonfile_string(
		f, json_get(value, "precompiled_charsmap"), "precompiled_charsmap", &text, err) < 0)
		return -1;

	struct buf *map = &last_step(f)->content;

	if (!base64_decode(map, text))
		return jsonfile_error(
		    f, value, err, "the character map is damaged: it is not base64");
	if (buf_check(map, err) < 0)
		return -1;
	return charsmap_check(buf_span(map), err) < 0 ? jsonfile_locate(f, value, err) : 0;
}

static const struct component_kind normalizers = {"normalizer", "normalizers",
    (const struct component_reader[]){
	{"BertNormalizer", read_bert},
	{"Lowercase", add_step, NORMALIZE_LOWERCASE},
	{"NFC", add_step, NORMALIZE_NFC},
	{"NFD", add_step, NORMALIZE_NFD},
	{"NFKC", add_step, NORMALIZE_NFKC},
	{"NFKD", add_step, NORMALIZE_NFKD},
	{"StripAccents", add_step, NORMALIZE_REMOVE_ACCENTS},
	{"Strip", read_strip},
	{"Replace", read_replace},
	{"Precompiled", read_charsmap, NORMALIZE_CHARSMAP},
	{NULL},
    }};

/* What BERT's recipe can state is kept as one, so that options can change it. */
int
components_normalizer(struct jsonfile *f, struct span value, struct error *err)
{
	struct description *about = &f->builder->about;
	struct span step = component_unwrap(&normalizers, value);

	f->builder->case_known = true;
	/* The oldest files leave the type out. */
	if (component_is(step, "BertNormalizer") ||
	    (json_get(step, "type").len == 0 && json_get(step, "clean_text").len > 0))
		return read_recipe(f, step, &about->recipe, err);
	about->recipe.removal = REMOVE_NONE;
	about->recipe.ideographs = IDEOGRAPHS_NONE;
	if (f->builder->model.subword.kind == SUBWORD_WORDPIECE &&
	    (json_is_none(step) || component_is(step, "Lowercase"))) {
		about->recipe.lowercase = !json_is_none(step);
		about->recipe.accents = about->recipe.lowercase ? ACCENTS_KEEP : ACCENTS_BY_CASE;
		return 0;
	}
	buf_add(&about->own_normalizer, json_is_none(value) ? span_of("null") : value);
	return buf_check(&about->own_normalizer, err) < 0 ?
	    -1 :
	    component_read(f, &normalizers, value, err);
}
