/* What a folder's class and keys do to the template. */
#include "load/folder.h"

/* The ids around a single text, or -1 for none. */
struct ends {
	int32_t opening, closing;
};

static bool
ends_equal(struct ends a, struct ends b)
{
	return a.opening == b.opening && a.closing == b.closing;
}

static int32_t
role_id(const struct model_builder *b, enum role role, bool wanted)
{
	return wanted && role < ROLE_COUNT && b->roles[role].len > 0 ?
	    model_find(&b->model, buf_span(&b->roles[role])) :
	    -1;
}

static struct ends
ends_of(const struct template *t)
{
	const struct template_slot *first = t->slots, *last = t->slots + t->count - 1;

	return (struct ends){first->text < 0 ? first->id : -1, last->text < 0 ? last->id : -1};
}

static struct ends
ends_of_class(const struct model_builder *b, const struct tokenizer_class *class)
{
	return (struct ends){role_id(b, class->opening, true), role_id(b, class->closing, true)};
}

/* Each text of a pair gets the tokens, in its own segment. */
static void
frame(struct model_builder *b, struct ends ends)
{
	b->template = NULL;
	for (int32_t texts = 1; texts <= 2; texts++) {
		struct template *t = &b->model.templates[texts - 1];

		t->count = 0;
		for (int32_t text = 0; text < texts; text++) {
			if (ends.opening >= 0)
				t->slots[t->count++] =
				    (struct template_slot){ends.opening, -1, text};
			t->slots[t->count++] = (struct template_slot){0, text, text};
			if (ends.closing >= 0)
				t->slots[t->count++] =
				    (struct template_slot){ends.closing, -1, text};
		}
	}
}

static int
ends_by_keys(const struct folder *f, bool adds_bos, struct ends *ends, struct error *err)
{
	bool adds_eos = false;

	if (folder_flag(f, "add_bos_token", &adds_bos, err) < 0 ||
	    folder_flag(f, "add_eos_token", &adds_eos, err) < 0)
		return -1;
	*ends = (struct ends){
	    role_id(f->builder, ROLE_BOS, adds_bos), role_id(f->builder, ROLE_EOS, adds_eos)};
	return 0;
}

/* Each of these two leaves *ends alone if its version keeps the template that it finds. */
static int
ends_in_v4(const struct folder *f, struct ends *ends, struct error *err)
{
	const struct tokenizer_class *class = f->classes.v4;

	if (class->template != NULL && class->rebuilds_v4 &&
	    !json_is_none(folder_value(f, FOLDER_CONFIG, "add_prefix_space")))
		*ends = ends_of_class(f->builder, class);
	if (class->framing == FRAMING_NEVER ||
	    (class->framing == FRAMING_BOS_IF_BARE && !folder_is_bare(f)))
		return 0;
	if (ends_by_keys(f, class->adds_bos, ends, err) < 0)
		return -1;
	ends->closing = class->framing == FRAMING_ALWAYS ? ends->closing : -1;
	return 0;
}

static int
ends_in_v5(const struct folder *f, struct ends *ends, struct error *err)
{
	const struct tokenizer_class *class = f->classes.v5;
	const struct model_builder *b = f->builder;

	if (class->template != NULL)
		*ends = ends_of_class(b, class);
	else if (folder_is_bare(f))
		return ends_by_keys(f, false, ends, err);
	else if (class->frames_v5)
		*ends = (struct ends){role_id(b, ROLE_BOS, class->adds_bos), -1};
	return 0;
}

static void
advise_template(const struct folder *f, struct ends ends)
{
	const struct model_builder *b = f->builder;
	struct span opening = ends.opening >= 0 ? buf_span(&b->roles[ROLE_BOS]) : span_of("");
	struct span closing = ends.closing >= 0 ? buf_span(&b->roles[ROLE_EOS]) : span_of("");

	buf_printf(&f->builder->about.notes,
	    "%s: add_bos_token and add_eos_token give transformers 4 another template than that of "
	    "tokenizer.json, which wptok follows; for the other, put 'template: \"%.*s%sA%s%.*s\"' in a file for -c\n",
	    f->path, SPAN_SHOWN(opening), opening.len > 0 ? " " : "", closing.len > 0 ? " " : "",
	    SPAN_SHOWN(closing));
}

/* Version 4 converts some classes' files with a template of the default tokens, come what may. */
static int
use_class_template(struct folder *f, const struct tokenizer_class *class, struct error *err)
{
	struct model_builder *b = f->builder;
	const enum role from[] = {class->opening, class->closing}, to[] = {ROLE_CLS, ROLE_SEP};
	bool is_fixed =
	    f->classes.v4 != NULL && (class->family == FAMILY_SENTENCEPIECE || class->is_deberta);

	/* In version 5, the two keys may take the place of the class's template. */
	f->disputes[DISPUTE_TEMPLATE] = f->classes.v5 != NULL &&
	    (f->classes.v5->template == NULL ||
		folder_value(f, FOLDER_CONFIG, "add_bos_token").len > 0 ||
		folder_value(f, FOLDER_CONFIG, "add_eos_token").len > 0);
	for (size_t i = 0; i < COUNT_OF(to); i++) {
		if (from[i] == ROLE_COUNT || (from[i] == to[i] && !is_fixed))
			continue;

		struct span named = buf_span(&b->roles[from[i]]);
		struct span token = is_fixed ? span_of(class->roles[from[i]]) : named;

		f->disputes[DISPUTE_TEMPLATE] |= !span_equal(token, named);
		b->roles[to[i]].len = 0;
		buf_add(&b->roles[to[i]], token);
		if (buf_check(&b->roles[to[i]], err) < 0)
			return -1;
	}
	b->template = class->template;
	b->one_segment = class->one_segment;
	return 0;
}

int
folder_apply_template(struct folder *f, struct error *err)
{
	struct model_builder *b = f->builder;
	struct classes c = f->classes;
	bool bare = folder_is_bare(f);

	if (bare && classes_lead(c)->family == FAMILY_GENERIC)
		return 0;
	if (bare && classes_lead(c)->template != NULL)
		return use_class_template(f, classes_lead(c), err);

	struct ends own = bare ? (struct ends){-1, -1} : ends_of(&b->model.templates[0]);
	struct ends v4 = own, v5 = own;

	if ((c.v4 != NULL && ends_in_v4(f, &v4, err) < 0) ||
	    (c.v5 != NULL && ends_in_v5(f, &v5, err) < 0))
		return -1;
	if (c.v4 == NULL && (bare || classes_lead(c)->template == NULL))
		v4 = v5;
	if (bare || (ends_equal(v4, v5) && !ends_equal(v4, own)))
		frame(b, v4);
	else if (!ends_equal(v4, own))
		advise_template(f, v4);
	f->disputes[DISPUTE_TEMPLATE] =
	    c.v5 != NULL && !ends_equal(v4, v5) && (bare || !ends_equal(v5, own));
	/* Version 5's BERT classes put a fixed id in the place of a token that is null. */
	if (c.v5 != NULL && c.v5->family == FAMILY_BERT)
		f->disputes[DISPUTE_TEMPLATE] |= v5.opening < 0 || v5.closing < 0;
	return 0;
}
