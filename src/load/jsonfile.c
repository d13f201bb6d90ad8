#include "load/jsonfile.h"

#include <inttypes.h>

int
jsonfile_locate(const struct jsonfile *f, struct span value, struct error *err)
{
	uintptr_t at = (uintptr_t)value.data - (uintptr_t)f->text.data;

	/* An absent value is nowhere in the text. */
	return error_locate(
	    err, f->path, at > f->text.len ? 0 : span_count(span_slice(f->text, 0, at), '\n') + 1);
}

int
jsonfile_finish(const struct jsonfile *f, struct json *j, struct error *err)
{
	if (json_finish(j))
		return 0;
	return jsonfile_error(f, span_from(j->text, j->at), err, "invalid JSON: %s", j->problem);
}

int
jsonfile_string(
    struct jsonfile *f, struct span value, const char *what, struct span *text, struct error *err)
{
	bool lone = false;

	if (json_type(value) != JSON_STRING)
		return jsonfile_error(f, value, err, "%s must be a string", what);
	*text = json_text(value, &f->scratch, &lone);
	if (lone)
		return jsonfile_error(f, value, err, "%s holds a lone surrogate", what);
	return buf_check(&f->scratch, err);
}

int
jsonfile_number(const struct jsonfile *f, struct span value, const char *what, uint64_t max,
    uint64_t *number, struct error *err)
{
	if (span_number(value, max, number))
		return 0;
	return jsonfile_error(
	    f, value, err, "%s must be a whole number from 0 to %" PRIu64, what, max);
}

int
jsonfile_flag(
    const struct jsonfile *f, struct span object, const char *name, bool *flag, struct error *err)
{
	struct span value = json_get(object, name);

	if (json_type(value) == JSON_BOOLEAN)
		*flag = value.data[0] == 't';
	else if (!json_is_none(value))
		return jsonfile_error(f, value, err, "%s must be true or false", name);
	return 0;
}

int
jsonfile_choice(const struct jsonfile *f, struct span object, const char *key,
    const char *const *names, size_t *index, struct error *err)
{
	struct span value = json_get(object, key);

	for (size_t i = 0; names[i] != NULL; i++)
		if (json_is(value, names[i])) {
			*index = i;
			return 0;
		}
	return json_is_none(value) ?
	    0 :
	    jsonfile_error(
		f, value, err, "wptok cannot reproduce the %s %.*s", key, SPAN_SHOWN(value));
}

int
jsonfile_token(struct jsonfile *f, struct span value, struct span *content,
    struct added_token *flags, struct error *err)
{
	if (json_type(value) != JSON_OBJECT)
		return jsonfile_string(f, value, "a token", content, err);
	if (jsonfile_flag(f, value, "special", &flags->special, err) < 0)
		return -1;
	flags->normalized = !flags->special;
	if (jsonfile_flag(f, value, "normalized", &flags->normalized, err) < 0 ||
	    jsonfile_flag(f, value, "single_word", &flags->single_word, err) < 0 ||
	    jsonfile_flag(f, value, "lstrip", &flags->lstrip, err) < 0 ||
	    jsonfile_flag(f, value, "rstrip", &flags->rstrip, err) < 0)
		return -1;
	return jsonfile_string(f, json_get(value, "content"), "a token's content", content, err);
}
