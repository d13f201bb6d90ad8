#include "token/model/step.h"

#include <assert.h>

#include "base/json.h"

const struct step_kind *
stage_kind(const struct stage *stage, struct span type)
{
	for (size_t i = 0; i < stage->count; i++)
		if (!stage->kinds[i].is_internal && json_is(type, stage->kinds[i].name))
			return &stage->kinds[i];
	return NULL;
}

int
steps_add(struct steps *s, const struct stage *stage, const char *name, struct step settings,
    struct error *err)
{
	if (s->count == STEPS_MAX)
		return error_set(err, "the %s has more than %d steps", stage->name, STEPS_MAX);
	for (settings.kind = stage->kinds; !step_is(&settings, name); settings.kind++)
		assert(settings.kind + 1 < stage->kinds + stage->count);
	s->list[s->count++] = settings;
	return 0;
}

int
steps_read(struct steps *s, const struct stage *stage, struct span json, struct error *err)
{
	struct span type = json_get(json, "type");
	const struct step_kind *kind = stage_kind(stage, type);

	if (kind == NULL)
		return error_set(err, "wptok cannot reproduce the %s %.*s", stage->name,
		    SPAN_SHOWN(type.len > 0 ? type : span_of("without a type")));
	if (steps_add(s, stage, kind->name, (struct step){0}, err) < 0)
		return -1;
	if (parameters_read(kind->parameters, json, steps_last(s), err) == 0 &&
	    (kind->prepare == NULL || kind->prepare(s, json, err) == 0))
		return 0;
	if (!err->fatal)
		error_append(err, ", in the %s \"%s\"", stage->name, kind->name);
	if (!err->fatal && s->count > 0 && steps_last(s)->pattern.source.len > 0)
		error_append(
		    err, " at \"%.*s\"", SPAN_SHOWN(buf_span(&steps_last(s)->pattern.source)));
	return -1;
}

/* transformers looks for a ByteLevel's settings only at the top, so one step gets no Sequence. */
void
steps_write(const struct steps *s, const struct stage *stage, struct buf *out)
{
	if (s->count != 1)
		buf_printf(out, "{\"type\": \"Sequence\", \"%s\": [", stage->list_key);
	for (const struct step *step = s->list; step < s->list + s->count; step++) {
		assert(!step->kind->is_internal);
		buf_printf(
		    out, "%s{\"type\": \"%s\"", step > s->list ? ", " : "", step->kind->name);
		parameters_write(step->kind->parameters, step, ", ", out);
		buf_add_char(out, '}');
	}
	buf_add_string(out, s->count != 1 ? "]}" : "");
}

const struct step *
steps_find(const struct steps *s, const char *name)
{
	for (size_t i = 0; i < s->count; i++)
		if (step_is(&s->list[i], name))
			return &s->list[i];
	return NULL;
}

void
steps_drop(struct steps *s)
{
	pattern_free(&steps_last(s)->pattern);
	buf_free(&steps_last(s)->content);
	trie_free(&steps_last(s)->kept);
	buf_free(&steps_last(s)->joiners);
	s->count--;
}

void
steps_free(struct steps *s)
{
	while (s->count > 0)
		steps_drop(s);
}
