#include "token/model/regex.h"

#include <oniguruma.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/counters.h"
#include "base/utf8.h"
#include "token/model/regex_source.h"
#include "token/model/unicode.h"

/* One attempt may backtrack as often as Hugging Face allows, and a few times over a long text. */
#define RETRIES 10000000
#define RETRIES_PER_BYTE 8

/* Many attempts can each stay below that, so all of a text's searches share a number of steps. */
#define STEPS ((uint64_t)1 << 28)
#define STEPS_PER_BYTE 64

/*
 * A step is a retry.  Oniguruma does not say how many a search took, only that it reached
 * a limit.  So a search starts with a low one, and is charged for each that it reaches.
 */
#define FIRST_LIMIT 1024
#define LIMIT_GROWTH 4

/*
 * A repeat that never backtracks takes no retry, however far it runs.  In a text that is long
 * enough for that to matter, a callout after each repeat charges for the distance.
 */
#define UNMETERED_BYTES 16384
#define BYTES_PER_STEP 4

/* More would take gigabytes. */
#define BACKTRACK_POINTS_MAX 50000000

struct regex {
	_Atomic OnigRegex compiled; /* NULL until a linear one is used */
	OnigRegex metered;          /* NULL if it can have no callouts, as in a look-behind */
	struct regex_source source;
};

static int
compile(OnigRegex *compiled, const struct buf *source, OnigErrorInfo *where)
{
	const UChar *start = (const UChar *)buf_span(source).data;

	return onig_new(compiled, start, start + source->len, ONIG_OPTION_NONE, ONIG_ENCODING_UTF8,
	    ONIG_SYNTAX_ONIGURUMA, where);
}

static int
compile_portable(struct regex *r, OnigErrorInfo *where)
{
	static OnigEncoding encodings[] = {ONIG_ENCODING_UTF8};
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	OnigRegex compiled;

	pthread_mutex_lock(&lock);

	int rc = onig_initialize(encodings, COUNT_OF(encodings));

	if (rc == ONIG_NORMAL && r->compiled == NULL &&
	    (rc = compile(&compiled, &r->source.portable, where)) == ONIG_NORMAL)
		r->compiled = compiled;
	pthread_mutex_unlock(&lock);
	return rc;
}

struct regex *
regex_new(struct span source, bool is_linear, struct error *err)
{
	struct regex *r = calloc(1, sizeof(*r));
	UChar reason[ONIG_MAX_ERROR_MESSAGE_LEN];
	OnigErrorInfo where = {0};
	int rc =
	    r == NULL || regex_source_read(&r->source, source) < 0 ? ONIGERR_MEMORY : ONIG_NORMAL;

	if (rc == ONIG_NORMAL && !is_linear && (rc = compile_portable(r, &where)) == ONIG_NORMAL &&
	    compile(&r->metered, &r->source.metered, &where) == ONIGERR_MEMORY)
		rc = ONIGERR_MEMORY;
	if (rc == ONIG_NORMAL)
		return r;
	onig_error_code_to_str(reason, rc, &where);
	error_format(
	    err, false, "the regular expression does not compile: %s", (const char *)reason);
	err->fatal = rc == ONIGERR_MEMORY;
	regex_free(r);
	return NULL;
}

void
regex_allow(struct regex_state *s, size_t bytes)
{
	s->steps_left = STEPS + (uint64_t)bytes * STEPS_PER_BYTE;
}

static int
charge_for_distance(OnigCalloutArgs *args, void *state)
{
	struct regex_state *s = state;
	const UChar *start = onig_get_start_by_callout_args(args),
		    *current = onig_get_current_by_callout_args(args),
		    *furthest = s->attempt == start ? s->furthest : start;
	uint64_t steps = current > furthest ? (uint64_t)(current - furthest) / BYTES_PER_STEP : 0;

	s->attempt = start;
	s->furthest = current > furthest ? current : furthest;
	if (steps > s->steps_left)
		return ONIG_ABORT;
	s->steps_left -= steps;
	return ONIG_CALLOUT_SUCCESS;
}

int
regex_open(struct regex *r, struct regex_state *s, struct span text)
{
	if (r->compiled == NULL && compile_portable(r, &(OnigErrorInfo){0}) != ONIG_NORMAL)
		return -1;
	if (s->region == NULL)
		s->region = onig_region_new();
	if (s->limits == NULL)
		s->limits = onig_new_match_param();
	if (s->region == NULL || s->limits == NULL)
		return -1;

	unsigned long retries = RETRIES + (unsigned long)text.len * RETRIES_PER_BYTE;

	onig_set_retry_limit_in_match_of_match_param(s->limits, retries);
	onig_set_progress_callout_of_match_param(s->limits, charge_for_distance);
	onig_set_callout_user_data_of_match_param(s->limits, s);
	onig_set_match_stack_limit_size_of_match_param(s->limits, BACKTRACK_POINTS_MAX);
	s->text = text;
	for (size_t at = 0, next = 0; r->source.uses_properties && at < text.len; at = next) {
		uint32_t cp = utf8_next(text.data, &next), stand_in = unicode_stand_in(cp);

		if (likely(stand_in == cp))
			continue;
		if (regex_source_separates(&r->source, cp, stand_in)) {
			s->problem =
			    "a regular expression of the model needs both the properties and the "
			    "code of a character that is newer than Unicode 14, which wptok cannot reproduce";
			return -1;
		}
		if (s->text.data == text.data) {
			s->copy.len = 0;
			buf_add(&s->copy, text);
			s->text = buf_span(&s->copy);
		}
		if (s->copy.failed)
			return -1;
		utf8_put(s->copy.data + at, stand_in);
	}
	return 0;
}

static int
search(OnigRegex compiled, struct regex_state *s, size_t at)
{
	const UChar *start = (const UChar *)s->text.data, *end = start + s->text.len;

	for (uint64_t limit = FIRST_LIMIT;; limit = min_size(limit * LIMIT_GROWTH, s->steps_left)) {
		s->attempt = NULL;
		onig_set_retry_limit_in_search_of_match_param(s->limits, limit);

		int rc = onig_search_with_param(
		    compiled, start, end, start + at, end, s->region, ONIG_OPTION_NONE, s->limits);

		if (rc != ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER || limit >= s->steps_left)
			return rc;
		s->steps_left -= limit;
	}
}

int
regex_find(const struct regex *r, struct regex_state *s, size_t at, struct range *match)
{
	const OnigRegion *region = s->region;
	bool is_long = s->text.len - at > UNMETERED_BYTES;
	int rc = search(is_long && r->metered != NULL ? r->metered : r->compiled, s, at);

	counters_add(COUNTER_SEARCHES, 1);
	if (rc >= 0)
		*match = (struct range){(uint32_t)region->beg[0], (uint32_t)region->end[0]};
	else if (rc != ONIG_MISMATCH && rc != ONIGERR_MEMORY)
		s->problem = "a regular expression of the model runs away on this text";
	return rc >= 0 ? 1 : rc == ONIG_MISMATCH ? 0 : -1;
}

bool
regex_list_property(struct span name, struct buf *set)
{
	OnigEncoding utf8 = ONIG_ENCODING_UTF8;
	const OnigCodePoint *ranges;
	OnigCodePoint unused;
	UChar copy[32];

	for (size_t i = 0; i < name.len; i++)
		if (i == sizeof(copy) || !(ascii_is_letter(name.data[i]) || name.data[i] == '_'))
			return false;

	int type =
	    utf8->property_name_to_ctype(utf8, memcpy(copy, name.data, name.len), copy + name.len);

	if (type < 0 || type == ONIGENC_CTYPE_WORD ||
	    utf8->get_ctype_code_range((OnigCtype)type, &unused, &ranges) != 0)
		return false;
	/* A count comes first, and then each range's first and last. */
	for (size_t i = 1; i <= 2 * (size_t)ranges[0]; i++) {
		uint32_t edge = ranges[i] + (i % 2 == 0);

		buf_add(set, (struct span){(const char *)&edge, sizeof(edge)});
	}
	return true;
}

const char *
regex_version(void)
{
	return onig_version();
}

void
regex_free(struct regex *r)
{
	if (r == NULL)
		return;
	onig_free(r->compiled);
	onig_free(r->metered);
	regex_source_free(&r->source);
	free(r);
}

void
regex_state_free(struct regex_state *s)
{
	buf_free(&s->copy);
	if (s->region != NULL)
		onig_region_free(s->region, 1);
	if (s->limits != NULL)
		onig_free_match_param(s->limits);
}
