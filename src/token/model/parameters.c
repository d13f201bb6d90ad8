#include "token/model/parameters.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/utf8.h"
#include "token/model/marker.h"
#include "token/model/pattern.h"

static int
read_choice(const struct parameter *p, struct span value, size_t *choice, struct error *err)
{
	*choice = p->fallback;
	if (json_is_none(value))
		return 0;
	for (*choice = 0; p->choices[*choice] != NULL; ++*choice)
		if (json_is(value, p->choices[*choice]))
			return 0;
	return error_set(err, "wptok cannot reproduce the %s %.*s", p->key, SPAN_SHOWN(value));
}

static int
store_text(const struct parameter *p, struct span text, void *to, struct error *err)
{
	size_t most = p->type == PARAMETER_MARKER ? MARKER_BYTES_MAX : PARAMETER_TEXT_MAX;

	if (p->type == PARAMETER_CHAR && utf8_length(text) != 1)
		return error_set(err, "%s must be one character", p->key);
	if ((p->type == PARAMETER_MARKER || p->type == PARAMETER_TEXT) && text.len > most)
		return error_set(err, "%s is longer than %zu bytes",
		    p->type == PARAMETER_MARKER ? "the piece marker" : p->key, most);
	if (p->type == PARAMETER_CHAR)
		*(uint32_t *)to = utf8_at(text.data, 0);
	else if (p->type == PARAMETER_MARKER)
		marker_set(to, text);
	else if (p->type != PARAMETER_BASE64)
		buf_add(to, text);
	else if (!base64_decode(to, text))
		return error_set(err, "the character map is damaged: it is not base64");
	return p->type > PARAMETER_MARKER ? buf_check(to, err) : 0;
}

static int
read_text(const struct parameter *p, struct span value, void *to, struct error *err)
{
	struct buf store = {0};
	bool lone = false;

	if (json_type(value) != JSON_STRING)
		return p->optional && json_is_none(value) ?
		    0 :
		    error_set(err, "%s must be a string", p->key);

	struct span text = json_text(value, &store, &lone);
	int rc =
	    lone ? error_set(err, "%s holds a lone surrogate", p->key) : buf_check(&store, err);

	if (rc == 0)
		rc = store_text(p, text, to, err);
	buf_free(&store);
	return rc;
}

static int
read_pattern(
    const struct parameter *p, struct span value, struct pattern *pattern, struct error *err)
{
	struct span regex = json_get(value, "Regex");
	struct buf source = {0};

	/* Format 2.0 wraps it once more. */
	if (json_type(regex) == JSON_OBJECT)
		regex = json_get(regex, "pattern");

	int rc = read_text(p, regex.len > 0 ? regex : json_get(value, "String"), &source, err);

	if (rc == 0)
		rc = pattern_init(pattern, buf_span(&source), regex.len > 0, err);
	buf_free(&source);
	return rc;
}

static int
read_one(const struct parameter *p, struct span value, void *to, struct error *err)
{
	uint64_t number = NO_LIMIT;

	switch (p->type) {
	case PARAMETER_TRUE:
		return 0;
	case PARAMETER_FLAG:
		if (json_type(value) != JSON_BOOLEAN && !json_is_none(value))
			return error_set(err, "%s must be true or false", p->key);
		*(bool *)to = json_is_none(value) ? p->fallback : value.data[0] == 't';
		return 0;
	case PARAMETER_CHOICE:
		return read_choice(p, value, to, err);
	case PARAMETER_NUMBER:
		if (json_type(value) != JSON_NULL && !span_number(value, SIZE_MAX, &number))
			return error_set(err, "%s must be a whole number", p->key);
		*(size_t *)to = (size_t)number;
		return 0;
	case PARAMETER_PATTERN:
		return read_pattern(p, value, to, err);
	case PARAMETER_CHAR:
	case PARAMETER_MARKER:
	case PARAMETER_TEXT:
	case PARAMETER_BASE64:
		break;
	}
	return read_text(p, value, to, err);
}

int
parameters_read(const struct parameter *list, struct span object, void *owner, struct error *err)
{
	for (const struct parameter *p = list; p != NULL && p->key != NULL; p++)
		if (read_one(p, json_get(object, p->key), (char *)owner + p->offset, err) < 0)
			return -1;
	return 0;
}

static void
write_one(const struct parameter *p, const void *from, struct buf *out)
{
	const struct pattern *pattern = from;
	char text[UTF8_BYTES_MAX];

	switch (p->type) {
	case PARAMETER_TRUE:
	case PARAMETER_FLAG:
		buf_add_string(out, json_boolean(p->type == PARAMETER_TRUE || *(const bool *)from));
		break;
	case PARAMETER_CHOICE:
		escape_json(out, span_of(p->choices[*(const size_t *)from]));
		break;
	case PARAMETER_NUMBER:
		buf_printf(out, "%zu", min_size(*(const size_t *)from, UINT32_MAX));
		break;
	case PARAMETER_CHAR:
		escape_json(out, (struct span){text, utf8_put(text, *(const uint32_t *)from)});
		break;
	case PARAMETER_MARKER:
		escape_json(out, marker_text(from));
		break;
	case PARAMETER_TEXT:
		escape_json(out, buf_span(from));
		break;
	case PARAMETER_BASE64:
		buf_add_char(out, '"');
		base64_encode(out, buf_span(from));
		buf_add_char(out, '"');
		break;
	case PARAMETER_PATTERN:
		buf_printf(out, "{\"%s\": ", pattern->is_regex ? "Regex" : "String");
		escape_json(out, buf_span(&pattern->source));
		buf_add_char(out, '}');
		break;
	}
}

void
parameters_write(
    const struct parameter *list, const void *owner, const char *before, struct buf *out)
{
	for (const struct parameter *p = list; p != NULL && p->key != NULL; p++) {
		const void *from = (const char *)owner + p->offset;

		if (p->type == PARAMETER_FLAG && p->optional && !*(const bool *)from)
			continue;
		buf_printf(out, "%s\"%s\": ", before, p->key);
		write_one(p, from, out);
	}
}
