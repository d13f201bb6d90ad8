#include "output/report.h"

#include <inttypes.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "output/line.h"

#define TOP_WORDS 10
#define SHOWN_CHARACTERS 20
#define BAR_WIDTH 40
#define BARS_MAX 10
#define SCREEN_WIDTH 78

static const unsigned percents[] = {50, 90, 95, 99};

static double
ratio(uint64_t part, uint64_t whole)
{
	return whole == 0 ? 0 : (double)part / (double)whole;
}

double
report_unknown_rate(const struct report *r)
{
	return ratio(r->lengths.unknown, r->lengths.text_tokens);
}

/* The histogram's bars double in width: each holds the lengths [from, to). */
struct bars {
	struct bar {
		size_t from, to;
		uint64_t records;
	} list[BARS_MAX];
	size_t count;
	uint64_t tallest;
};

static struct bars
make_bars(const struct length_stats *c)
{
	struct bars bars = {0};
	size_t to = 1, from = length_stats_percentile(c, 0);
	uint64_t before = 0;

	while (to <= from || c->max >> (BARS_MAX - 1) >= to)
		to *= 2;
	for (; from <= c->max && c->records > 0; from = to, to *= 2) {
		uint64_t records = length_stats_shorter(c, to) - before;

		bars.list[bars.count++] = (struct bar){from, min_size(to, c->max + 1), records};
		bars.tallest = records > bars.tallest ? records : bars.tallest;
		before += records;
	}
	return bars;
}

static void
draw_histogram(const struct length_stats *c, struct buf *out)
{
	static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
	struct bars bars = make_bars(c);

	buf_add_string(out, bars.count > 0 ? "\n" : "");
	for (const struct bar *b = bars.list; b < bars.list + bars.count; b++) {
		size_t width = (size_t)(ratio(b->records, bars.tallest) * BAR_WIDTH * 8);

		width = max_size(width, b->records > 0);
		buf_printf(out, "%8zu-%-8zu %5.1f%% ", b->from, b->to - 1,
		    100 * ratio(b->records, c->records));
		for (; width >= 8; width -= 8)
			buf_add_string(out, "█");
		buf_printf(out, "%s\n", eighths[width]);
	}
}

static void
list_unknown_words(const struct tally *t, struct buf *out)
{
	size_t top[TOP_WORDS], count = tally_top(t, top, TOP_WORDS), line = out->len;

	for (size_t i = 0; i < count; i++) {
		struct span word = strset_get(&t->words, top[i]);
		size_t shown = utf8_advance(word, SHOWN_CHARACTERS);

		if (i == 0 ||
		    utf8_length(span_from(buf_span(out), line)) + 2 * shown + 12 > SCREEN_WIDTH) {
			buf_add_string(out, i > 0 ? "\n" : "");
			line = out->len;
			buf_printf(out, "%-15s", i == 0 ? "commonest" : "");
		}
		buf_add_string(out, "  ");
		escape_terminal(out, span_slice(word, 0, shown));
		buf_printf(out, "%s (%" PRIu64 "%s)", shown < word.len ? "…" : "",
		    t->counts[top[i]], t->forgot ? "+" : "");
	}
	buf_add_string(out, count > 0 ? "\n" : "");
}

void
report_text(const struct report *r, struct buf *out)
{
	const struct length_stats *c = &r->lengths;

	buf_printf(out,
	    "records          %" PRIu64 "\nwords            %" PRIu64 "\ntokens           %" PRIu64
	    ", special ones included\ntokens per word  %.2f\nchars per token  %.2f; compare models by this, since each has its own words\nlength           min %zu",
	    c->records, c->words, c->tokens, ratio(c->text_tokens, c->words),
	    ratio(c->chars, c->text_tokens), length_stats_percentile(c, 0));
	for (size_t i = 0; i < COUNT_OF(percents); i++)
		buf_printf(out, ", p%u %zu", percents[i], length_stats_percentile(c, percents[i]));
	buf_printf(out, ", max %zu\ncut by -n      ", c->max);
	for (size_t i = 0; i < r->limit_count; i++) {
		double percent = 100 * ratio(c->over[i], c->records);

		buf_printf(out, "  %zu: ", r->limits[i]);
		if (percent > 0 && percent < 0.1)
			buf_add_string(out, "<0.1%");
		else
			buf_printf(out, "%.1f%%", percent);
	}
	buf_printf(out,
	    "\nunknown          %" PRIu64
	    ", %.3f%% of the text's tokens, %.3f%% of its characters\n",
	    c->unknown, 100 * report_unknown_rate(r), 100 * ratio(c->unknown_chars, c->chars));
	list_unknown_words(&r->unknown_words, out);
	buf_add_string(out, "model            ");
	escape_terminal(out, r->model);
	buf_printf(out, " (%s)\n", r->kind);
	draw_histogram(c, out);
}

static void
json_lists(const struct report *r, struct buf *out)
{
	const struct tally *t = &r->unknown_words;
	struct bars bars = make_bars(&r->lengths);
	size_t top[TOP_WORDS], count = tally_top(t, top, TOP_WORDS);

	buf_add_string(out, "\"histogram\":[");
	for (size_t i = 0; i < bars.count; i++)
		buf_printf(out, "%s{\"min\":%zu,\"max\":%zu,\"records\":%" PRIu64 "}",
		    i > 0 ? "," : "", bars.list[i].from, bars.list[i].to - 1, bars.list[i].records);
	buf_add_string(out, "],\"unknown_words\":[");
	for (size_t i = 0; i < count; i++) {
		buf_add_string(out, i > 0 ? ",{\"word\":" : "{\"word\":");
		escape_json(out, strset_get(&t->words, top[i]));
		buf_printf(out, ",\"count\":%" PRIu64 "}", t->counts[top[i]]);
	}
	buf_printf(out, "],\"unknown_words_exact\":%s", t->forgot ? "false" : "true");
}

void
report_json(const struct report *r, struct buf *out)
{
	const struct length_stats *c = &r->lengths;

	buf_printf(out,
	    "{\"records\":%" PRIu64 ",\"words\":%" PRIu64 ",\"tokens\":%" PRIu64
	    ",\"tokens_per_word\":%.6g,\"unknown\":%" PRIu64 ",\"unknown_rate\":%.6g,\"min\":%zu",
	    c->records, c->words, c->tokens, ratio(c->text_tokens, c->words), c->unknown,
	    report_unknown_rate(r), length_stats_percentile(c, 0));
	for (size_t i = 0; i < COUNT_OF(percents); i++)
		buf_printf(
		    out, ",\"p%u\":%zu", percents[i], length_stats_percentile(c, percents[i]));
	buf_printf(out, ",\"max\":%zu,\"cut\":{", c->max);
	for (size_t i = 0; i < r->limit_count; i++)
		buf_printf(out, "%s\"%zu\":%.6g", i > 0 ? "," : "", r->limits[i],
		    ratio(c->over[i], c->records));
	buf_add_string(out, "},");
	json_lists(r, out);
	buf_add_string(out, ",\"model\":");
	line_any_text(&(struct line){out, .json = true}, r->model);
	buf_printf(out, ",\"chars\":%" PRIu64 ",\"chars_per_token\":%.6g,\"unknown_chars\":%.6g}\n",
	    c->chars, ratio(c->chars, c->text_tokens), ratio(c->unknown_chars, c->chars));
}
