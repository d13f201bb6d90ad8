/* Which cuts a model allows: those on which all its stages agree. */
#include "token/stages/stages.h"

/* A cut before a space is followed through the steps, which may respell that space. */
struct tracing {
	unsigned spellings; /* CUT_BEFORE_SPACE, CUT_BEFORE_MARK or both */
	bool sees_start;
};

/* Translate sorts of cut in the text that a step is given to sorts in the original text. */
static unsigned
in_original(const struct tracing *t, unsigned sorts)
{
	unsigned others = sorts & ~(unsigned)(CUT_BEFORE_SPACE | CUT_BEFORE_MARK);

	return (sorts & t->spellings) == t->spellings ? others | CUT_BEFORE_SPACE : others;
}

static struct cut_rule
trace(struct tracing *t, const struct step *step)
{
	struct cut_rule rule = step_cut_rule(step);

	rule.keeps = in_original(t, rule.keeps | rule.splits | rule.joins);
	rule.splits = in_original(t, rule.splits);
	rule.joins = in_original(t, rule.joins);
	if (rule.marks != MARKS_NEVER)
		t->spellings = CUT_BEFORE_MARK | (rule.marks == MARKS_SOMETIMES ? t->spellings : 0);
	t->sees_start |= rule.sees_start;
	return rule;
}

static int
add_open_ending(struct cuts *c, struct span ending)
{
	c->is_first_byte[(uint8_t)ending.data[0]] = true;
	c->is_last_byte[(uint8_t)ending.data[ending.len - 1]] = true;
	c->longest_ending = max_size(c->longest_ending, ending.len);
	return strset_add(&c->open_endings, ending) < 0 ? -1 : 0;
}

static bool
is_parted(const struct model *m, uint32_t cp)
{
	enum char_role role = pretokenizer_role(&m->pretokenizer, cp);

	return role == CHAR_SEPARATOR || role == CHAR_ISOLATED;
}

/* Whether a cut might lie between these two characters of normalized text. */
static bool
may_cut(const struct cuts *c, const struct model *m, uint32_t left, uint32_t right)
{
	bool left_is_letter = left < 0x80 && ascii_is_alphanumeric((char)left);
	bool right_is_letter = right < 0x80 && ascii_is_alphanumeric((char)right);

	if (c->sorts & CUT_AROUND_SPACE)
		return is_parted(m, left) || is_parted(m, right);
	return right == ' ' || right == CUT_MARK ||
	    ((c->sorts & (CUT_AFTER_LETTER | CUT_BEFORE_LETTER)) && left < 0x80 &&
		!(left_is_letter && right_is_letter));
}

/*
 * Whether a whole match can change the text after a cut: it may strip spaces, look at its
 * neighbour, or make that text the start of a stretch or of a word.
 */
static bool
reaches_on(const struct cuts *c, const struct added_token *token)
{
	return !(c->sorts & CUT_AROUND_SPACE) &&
	    (token->rstrip || token->single_word || c->sees_start || c->before_marks);
}

static int
list_open_endings(struct cuts *c, const struct model *m, size_t token)
{
	struct span pattern = added_pattern(&m->added, &m->vocab, token);

	for (size_t at = 0; at < pattern.len;) {
		uint32_t cp = utf8_next(pattern.data, &at);
		bool open = at < pattern.len ? may_cut(c, m, cp, utf8_at(pattern.data, at)) :
					       reaches_on(c, &m->added.tokens[token]);

		if (open && add_open_ending(c, span_slice(pattern, 0, at)) < 0)
			return -1;
	}
	return 0;
}

static int
ask_subword_model(struct cuts *c, const struct model *m)
{
	const struct subword *s = &m->subword;

	c->sorts = 0;
	if (s->kind->cuts_before_marks == NULL || s->crossings.count > CROSSINGS_MAX ||
	    !s->kind->cuts_before_marks(m))
		return 0;
	c->sorts = CUT_BEFORE_SPACE;
	c->before_marks = true;
	c->inside_words = !s->kind->numbers_words;
	c->sees_start |= c->inside_words;
	for (size_t i = 0; i < s->crossings.count; i++)
		if (add_open_ending(c, strset_get(&s->crossings, i)) < 0)
			return -1;
	return 0;
}

int
cuts_find(struct cuts *c, const struct model *m)
{
	/* A model that may refuse a text gets no cuts: stopping at a limit could hide that. */
	unsigned kept = model_may_refuse(m) ? 0 : added_cuts(&m->added, &m->vocab),
		 joined = CUTS_ALL;
	struct tracing t = {CUT_BEFORE_SPACE};

	strset_free(&c->open_endings);
	*c = (struct cuts){0};
	/* An added token could start at the letter of this sort. */
	if (kept != 0 && !m->added.normalized.active)
		kept |= CUT_BEFORE_WORD;
	for (size_t i = 0; i < m->normalizer.count; i++)
		kept &= trace(&t, &m->normalizer.list[i]).keeps;
	c->marks_spaces = t.spellings == CUT_BEFORE_MARK;
	for (size_t i = 0; i < m->pretokenizer.count; i++) {
		struct cut_rule rule = trace(&t, &m->pretokenizer.list[i]);

		c->sorts |= kept & rule.splits;
		kept &= rule.keeps;
		joined &= rule.joins;
	}
	c->sees_start = t.sees_start;
	if (c->sorts & CUT_AROUND_SPACE)
		c->sorts &= CUTS_AROUND;
	else if (c->sorts & CUT_BEFORE_SPACE)
		c->sorts &= CUTS_OF_GPT2;
	else if (c->sorts & CUT_BEFORE_WORD)
		c->sorts = CUT_BEFORE_WORD;
	else if (!(kept & joined & CUT_BEFORE_SPACE) || t.spellings != CUT_BEFORE_MARK)
		c->sorts = 0;
	else if (ask_subword_model(c, m) < 0)
		return -1;
	for (size_t i = 0; m->added.normalized.active && i < m->added.contents.count; i++)
		if (m->added.tokens[i].normalized && list_open_endings(c, m, i) < 0)
			return -1;
	return 0;
}

bool
cuts_is_open(const struct cuts *c, struct span normal, bool ends_in_space)
{
	/* Where spaces are kept, a run of them must be seen whole. */
	if (!(c->sorts & CUT_AROUND_SPACE) &&
	    (normal.len == 0 || ends_in_space ||
		normalizer_is_spacing(utf8_at(normal.data, utf8_back(normal.data, normal.len)))))
		return true;
	if (normal.len == 0 || !c->is_last_byte[(uint8_t)normal.data[normal.len - 1]])
		return false;
	for (size_t len = min_size(normal.len, c->longest_ending); len > 0; len--)
		if (c->is_first_byte[(uint8_t)normal.data[normal.len - len]] &&
		    strset_find(&c->open_endings, span_from(normal, normal.len - len)) >= 0)
			return true;
	return false;
}
