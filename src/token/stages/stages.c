#include "token/stages/stages.h"

#include "token/stages/pretokenize/byte_level.h"

static int
check_template(const struct model *m, const struct template *t, struct error *err)
{
	for (size_t i = 0; i < t->count; i++)
		if (t->slots[i].text < 0 && !vocab_has(&m->vocab, (uint64_t)t->slots[i].id))
			return error_set(
			    err, "the template's id %d is not in the vocabulary", t->slots[i].id);
	return 0;
}

int
model_index(struct model *m, struct error *err)
{
	return byte_level_add_patterns(&m->pretokenizer, err) < 0 ? -1 : subword_index(m, err);
}

int
model_finish(struct model *m, struct error *err)
{
	if (model_index(m, err) < 0 || subword_finish(m, err) < 0 ||
	    added_finish(&m->added, &m->normalizer, &m->vocab, err) < 0 ||
	    check_template(m, &m->templates[0], err) < 0 ||
	    check_template(m, &m->templates[1], err) < 0)
		return -1;
	/* Trimming counts the spaces of the original, where Hugging Face counts normalized ones. */
	if (m->trimming != TRIM_NONE && m->added.takes_spaces &&
	    !normalizer_keeps_spaces(&m->normalizer))
		return error_set(err,
		    "wptok cannot reproduce trim_offsets for normalized added tokens that take in spaces");
	return cuts_find(&m->cuts, m) < 0 ? error_memory(err) : 0;
}

bool
model_is_space(const struct model *m, uint32_t cp)
{
	return unicode_is_space(cp) &&
	    (pretokenizer_role(&m->pretokenizer, cp) == CHAR_SEPARATOR ||
		pretokenizer_role(&m->pretokenizer, ' ') != CHAR_SEPARATOR);
}

static bool
may_run_away(const struct steps *s)
{
	for (size_t i = 0; i < s->count; i++)
		if (s->list[i].pattern.regex != NULL && s->list[i].pattern.automaton == NULL)
			return true;
	return false;
}

bool
model_may_refuse(const struct model *m)
{
	return normalizer_may_refuse(&m->normalizer) || may_run_away(&m->normalizer) ||
	    may_run_away(&m->pretokenizer) || (m->subword.kind->has_scores && m->unk_id < 0);
}
