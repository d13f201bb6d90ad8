/* wptok stats: the lengths and unknown words of a corpus. */
#include <stdlib.h>

#include "base/utf8.h"
#include "cli/run.h"
#include "cli/setup.h"
#include "output/report.h"

/* Unknown words are told apart by this many characters. */
#define WORD_CHARACTERS 60

struct stats {
	const struct options *options;
	struct input_spec spec;
	struct loaded_model loaded;
	struct chat chat;
	size_t specials; /* in each row */
	double max_unknown;
	struct report report;
};

struct worker {
	struct stats *stats;
	struct length_stats lengths;
	struct word_list unknown; /* of the batch, to be tallied in input order */
};

static int
worker_init(void *command, void *worker, struct encoder **encoder)
{
	struct stats *s = command;
	struct worker *w = worker;

	w->stats = s;
	*encoder = encoder_new(s->loaded.plan, DETAIL_OFFSETS);
	return *encoder == NULL ? -1 : 0;
}

static int
list_unknown(struct worker *w, struct span text, const struct tokens *t)
{
	int32_t unknown = w->stats->loaded.model.unk_id;
	size_t counted = 0; /* tokens may share a character */

	for (size_t i = 0; i < t->count; i++) {
		if (likely(t->ids[i] != unknown))
			continue;

		struct span word = span_range(text, t->offsets[i]);

		if (t->offsets[i].end > counted)
			w->lengths.unknown_chars += utf8_length(span_slice(
			    text, max_size(counted, t->offsets[i].start), t->offsets[i].end));
		counted = max_size(counted, t->offsets[i].end);
		word.len = utf8_advance(word, WORD_CHARACTERS);
		w->lengths.unknown++;
		if (word_list_add(&w->unknown, word) < 0)
			return -1;
	}
	return 0;
}

static int
measure_record(void *worker, const struct record *record, const struct encoding *texts,
    struct sink *out, struct error *err)
{
	struct worker *w = worker;
	size_t length = w->stats->specials;

	(void)out;
	for (size_t i = 0; i < record->text_count; i++) {
		if (list_unknown(w, record->texts[i].text, &texts[i].tokens) < 0)
			return error_memory(err);
		length += texts[i].tokens.count;
		w->lengths.chars += utf8_length(record->texts[i].text);
		w->lengths.text_tokens += texts[i].tokens.count;
		w->lengths.words += (uint64_t)texts[i].tokens.word_count;
	}
	return length_stats_add_record(&w->lengths, length, w->stats->report.limits) < 0 ?
	    error_memory(err) :
	    0;
}

/* The tally forgets rare words as it fills, so its result depends on their order. */
static int
tally_unknown(void *worker, bool failed, struct sink *out, struct error *err)
{
	struct worker *w = worker;

	if (failed || w->unknown.count == 0)
		return 0;
	if (sink_take_turn(out, 0) < 0 ||
	    tally_take(&w->stats->report.unknown_words, &w->unknown) < 0)
		return error_memory(err);
	return 0;
}

static int
merge(void *command, void *worker, struct error *err)
{
	struct stats *s = command;
	const struct worker *w = worker;

	return length_stats_merge(&s->report.lengths, &w->lengths) < 0 ? error_memory(err) : 0;
}

static int
finish(void *command, struct sink *out, struct error *err)
{
	const struct stats *s = command;

	(void)err;
	(option_is(s->options, OPT_FORMAT, "json") ? report_json : report_text)(
	    &s->report, &out->buf);
	return 0;
}

static int
check_unknown_rate(void *command, struct error *err)
{
	const struct stats *s = command;

	if (report_unknown_rate(&s->report) <= s->max_unknown)
		return 0;
	return error_set(err, "the unknown rate of %.3g is above --max-unknown %s",
	    report_unknown_rate(&s->report), option_text(s->options, OPT_MAX_UNKNOWN));
}

static void
worker_free(void *worker)
{
	struct worker *w = worker;

	length_stats_free(&w->lengths);
	word_list_free(&w->unknown);
}

static int
read_rate(const struct options *o, double *rate, struct error *err)
{
	const char *text = option_text(o, OPT_MAX_UNKNOWN);
	char *end;

	*rate = 1;
	if (text == NULL)
		return 0;
	*rate = strtod(text, &end);
	if (end > text && strcmp(end, "%") == 0)
		*rate /= 100;
	else if (end == text || *end != '\0')
		*rate = -1;
	if (*rate >= 0 && *rate <= 1)
		return 0;
	return option_error(
	    o, OPT_MAX_UNKNOWN, err, "takes a share from 0 to 1, or a percentage such as 0.5%%");
}

static void
choose_limits(struct report *r, size_t own)
{
	for (size_t usual = 64; usual <= 512; usual *= 2) {
		r->limits[r->limit_count++] = usual;
		own = own == usual ? 0 : own;
	}
	if (own > 0)
		r->limits[r->limit_count++] = own;
}

int
stats_main(struct options *o, struct error *err)
{
	struct stats s = {.options = o};
	struct run run = {&s.spec,
	    {&s, sizeof(struct worker), .worker_init = worker_init, .record = measure_record,
		.end_batch = tally_unknown, .merge = merge, .finish = finish,
		.worker_free = worker_free},
	    check_unknown_rate, &s.loaded};
	int rc = -1;

	if (read_rate(o, &s.max_unknown, err) == 0 && input_from_options(&s.spec, o, err) == 0 &&
	    model_from_options(&s.loaded, o, err) == 0 &&
	    chat_from_options(&s.chat, o, &s.loaded, &s.spec, err) == 0) {
		s.report.model = span_of(model_name(o) != NULL ? model_name(o) : "builtin");
		s.report.kind = s.loaded.model.subword.kind->name;
		choose_limits(&s.report, option_number(o, OPT_MAX_LENGTH, 0));
		s.specials = template_special_count(
		    &s.loaded.model.templates[input_text_count(&s.spec) - 1]);
		rc = run_job(o, &run, err);
	}
	if (rc == 0 && input_has_word_lists(&s.spec, o->operands[0]))
		model_note_word_lists(&s.loaded.model);
	length_stats_free(&s.report.lengths);
	tally_free(&s.report.unknown_words);
	chat_free(&s.chat);
	input_spec_free(&s.spec);
	loaded_model_free(&s.loaded);
	return rc;
}
