#include "load/class_steps.h"

#define MARK_SPACES "{\"type\": \"Replace\", \"pattern\": {\"String\": \" \"}, \"content\": \"▁\"}"
#define MARK_START "{\"type\": \"Prepend\", \"prepend\": \"▁\"}"

static int
add_charsmap(struct steps *steps, struct span map, struct error *err)
{
	if (map.len == 0)
		return 0;
	if (steps_add(steps, &stage_normalizer, "Precompiled", (struct step){0}, err) < 0)
		return -1;

	struct step *step = steps_last(steps);

	buf_add(&step->content, map);
	return buf_check(&step->content, err) < 0 ?
	    -1 :
	    step->kind->prepare(steps, (struct span){0}, err);
}

static int
add_listed(struct class_steps *s, const struct folder *f, const struct tokenizer_class *class,
    struct error *err)
{
	bool has_charsmap =
	    f->charsmap.len > 0 || steps_find(&f->builder->model.normalizer, "Precompiled") != NULL;
	bool holds[] = {[STEP_ALWAYS] = true,
	    [STEP_IF_LOWERCASE] = class->lowercases,
	    [STEP_IF_CHARSMAP] = has_charsmap,
	    [STEP_UNLESS_CHARSMAP] = !has_charsmap};
	bool keeps_accents = false;

	if (folder_flag(f, "do_lower_case", &holds[STEP_IF_LOWERCASE], err) < 0 ||
	    folder_flag(f, "split_by_punct", &holds[STEP_IF_SPLITS_PUNCTUATION], err) < 0 ||
	    folder_flag(f, "keep_accents", &keeps_accents, err) < 0)
		return -1;
	holds[STEP_UNLESS_KEEPS_ACCENTS] = !keeps_accents;
	for (const struct class_step *step = class->steps; step->stage != NULL; step++) {
		struct steps *to =
		    step->stage == &stage_normalizer ? &s->normalizer : &s->pretokenizer;

		if (holds[step->condition] &&
		    (step->expression != NULL ?
			    pretokenizer_add_split(to, step->expression, step->drops_rest, err) :
			    step->json == NULL ?
			    add_charsmap(to, buf_span(&f->charsmap), err) :
			    steps_read(to, step->stage, span_of(step->json), err)) < 0)
			return -1;
	}
	return 0;
}

/* Llama marks each stretch between added tokens if it is `legacy`; else just the text's start. */
static int
apply_legacy(struct class_steps *s, const struct folder *f, bool as_v4, struct error *err)
{
	bool legacy = as_v4, prefixed = true;

	if (folder_flag(f, "legacy", &legacy, err) < 0 ||
	    folder_flag(f, "add_prefix_space", &prefixed, err) < 0)
		return -1;
	steps_last(&s->pretokenizer)->scheme = !prefixed ? PREFIX_NEVER :
	    legacy                                       ? PREFIX_ALWAYS :
							   PREFIX_FIRST;
	if (!legacy || !as_v4)
		return 0;
	steps_drop(&s->pretokenizer);
	if (prefixed && steps_read(&s->normalizer, &stage_normalizer, span_of(MARK_START), err) < 0)
		return -1;
	return steps_read(&s->normalizer, &stage_normalizer, span_of(MARK_SPACES), err);
}

int
class_steps_build(struct class_steps *s, const struct folder *f,
    const struct tokenizer_class *class, bool as_v4, struct error *err)
{
	bool prefixed = false;

	if (add_listed(s, f, class, err) < 0)
		return -1;
	if (class->has_legacy)
		return apply_legacy(s, f, as_v4, err);
	if (class->family != FAMILY_BYTE_LEVEL)
		return 0;
	if (class->suffix == NULL && folder_flag(f, "add_prefix_space", &prefixed, err) < 0)
		return -1;
	steps_last(&s->pretokenizer)->prefixed = prefixed;
	return 0;
}

static bool
steps_match(const struct steps *built, const struct steps *own)
{
	const struct step *a = built->list, *a_end = a + built->count;

	for (const struct step *b = own->list; b < own->list + own->count; b++) {
		if (step_is(b, "Precompiled"))
			continue;
		if (a == a_end || a->kind != b->kind ||
		    a->pattern.is_regex != b->pattern.is_regex ||
		    !span_equal(buf_span(&a->pattern.source), buf_span(&b->pattern.source)) ||
		    !span_equal(buf_span(&a->content), buf_span(&b->content)) ||
		    a->mark != b->mark || a->behavior != b->behavior || a->scheme != b->scheme ||
		    a->left != b->left || a->right != b->right || a->invert != b->invert ||
		    a->splits != b->splits || a->prefixed != b->prefixed)
			return false;
		a++;
	}
	return a == a_end;
}

bool
class_steps_match(const struct class_steps *s, const struct model *m)
{
	return steps_match(&s->normalizer, &m->normalizer) &&
	    steps_match(&s->pretokenizer, &m->pretokenizer);
}

int
class_steps_install(struct class_steps *s, struct model_builder *b, struct error *err)
{
	struct class_steps old = {b->model.normalizer, b->model.pretokenizer};

	b->model.normalizer = s->normalizer;
	b->model.pretokenizer = s->pretokenizer;
	*s = old;
	b->case_known = b->about.own_pretokenizer = true;
	return builder_own_normalizer(b, err);
}

void
class_steps_free(struct class_steps *s)
{
	steps_free(&s->normalizer);
	steps_free(&s->pretokenizer);
}
