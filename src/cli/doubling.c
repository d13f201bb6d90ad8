#include "cli/doubling.h"

#include "token/model/unicode.h"

/* The token that the template has at one end, if a text can spell it; else nothing. */
static struct span
outer_token(const struct model *m, bool closing, bool is_typed)
{
	const struct template *t = &m->templates[0];
	const struct template_slot *slot = &t->slots[closing ? t->count - 1 : 0];

	if (slot->text >= 0 || !added_has_id(&m->added, &m->vocab, slot->id))
		return span_of("");

	struct span token = added_original(&m->added, &m->vocab, slot->id);

	return is_typed || !m->added.split_special || !added_find(&m->added, token)->special ?
	    token :
	    span_of("");
}

static bool
has_token(struct span text, struct span token, bool closing)
{
	text = unicode_trim(text);
	return token.len > 0 && text.len >= token.len &&
	    span_starts(span_from(text, closing ? text.len - token.len : 0), token);
}

static const char *
way_out(const struct doubling *d, bool closing)
{
	const struct options *o = d->options;
	bool eos_is_implied = option_is_set(o, OPT_PACK) && !option_is_set(o, OPT_NO_SPECIAL);

	if (!closing || (!option_is_set(o, OPT_EOS) && !option_is_set(o, OPT_EOS_TOKEN)))
		return "use --no-special";
	if (option_is_set(o, OPT_EOS_TOKEN) && option_is_set(o, OPT_PACK))
		return "use --no-special without --eos and --eos-token";
	return d->loaded->about.eos_is_appended && !eos_is_implied ?
	    "leave out --eos" :
	    "use --no-special without --eos";
}

int
doubling_check_prefix(const struct doubling *d, struct error *err)
{
	const struct options *o = d->options;
	struct span token = outer_token(&d->loaded->model, false, true);

	if (!option_is_set(o, OPT_PREFIX) ||
	    !has_token(span_of(option_text(o, OPT_PREFIX)), token, false))
		return 0;
	return option_error(o, OPT_PREFIX, err,
	    "opens with %.*s, which the template adds too; take it out, use --no-special, or use --as-is for both",
	    SPAN_SHOWN(token));
}

static int
check_text(const struct doubling *d, struct span text, struct error *err)
{
	for (int closing = 0; closing < 2; closing++) {
		struct span token = outer_token(&d->loaded->model, closing, false);

		if (has_token(text, token, closing))
			return error_fatal(err,
			    "the text %s with %.*s, which the template adds too; "
			    "%s, or --split-special to read it as text, or --as-is for both",
			    closing ? "closes" : "opens", SPAN_SHOWN(token), way_out(d, closing));
	}
	return 0;
}

int
doubling_check_record(const void *doubling, const struct record *r, struct error *err)
{
	const struct cell *target = r->cells[COLUMN_TARGET];

	for (size_t i = 0; i < r->text_count; i++)
		if (check_text(doubling, r->texts[i].text, err) < 0)
			return -1;
	return target != NULL ? check_text(doubling, target->text, err) : 0;
}
