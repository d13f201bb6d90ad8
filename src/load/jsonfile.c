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

static int
read_parameter(
    const struct jsonfile *f, struct span object, struct parameter p, void *to, struct error *err)
{
	int rc = parameters_read((struct parameter[]){p, {NULL}}, object, to, err);

	return rc < 0 ? jsonfile_locate(f, json_get(object, p.key), err) : 0;
}

int
jsonfile_flag(
    const struct jsonfile *f, struct span object, const char *name, bool *flag, struct error *err)
{
	return read_parameter(
	    f, object, (struct parameter){name, PARAMETER_FLAG, 0, *flag}, flag, err);
}

int
jsonfile_either(const struct jsonfile *f, struct span object, const char *key,
    const char *const names[2], bool *flag, struct error *err)
{
	const char *const choices[] = {names[0], names[1], NULL};
	size_t index = *flag;
	int rc = read_parameter(
	    f, object, (struct parameter){key, PARAMETER_CHOICE, 0, index, choices}, &index, err);

	*flag = index == 1;
	return rc;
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
