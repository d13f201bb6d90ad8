/*
 * The words of a stretch, which is the text between two raw added tokens.  The stretch is
 * normalized, parted at the normalized added tokens, and then pre-tokenized.
 *
 *	"Red, NEW YORK"  ->  "red, new york"  ->  "red"  ","  and the added token "new york"
 */
#ifndef TOKEN_STAGES_WORD_STREAM_H
#define TOKEN_STAGES_WORD_STREAM_H

#include "token/stages/stages.h"

/* One thread's buffers.  Zero them, and set the first two members. */
struct word_stream {
	const struct model *model;
	const struct steps *steps; /* the model's pre-tokenizer, or one that stands in for it */
	const struct cell *cell;   /* if set, the text is this cell's, and has typed regions */

	struct aligned_text normal;
	struct normalizer_state normalizer;
	struct pretokenizer_state pretokenizer;
	struct added_search search;
	struct added_step step;
	const struct words *words; /* before step.match; NULL once they and it have been given */
	size_t next;
};

struct stream_word {
	const struct aligned_text *text;
	struct range range;
	int32_t added_id; /* or -1 for an ordinary word */
	bool continues;   /* the word before the cut, so it has no number of its own */
};

/*
 * Start on a stretch of the text.
 * With `with_sources`, its words have sources, counted from its start.
 */
int word_stream_open(
    struct word_stream *s, struct span text, struct range stretch, bool with_sources);

/* The two halves of that: replace s->normal with a text's normal form; and start on s->normal. */
int word_stream_normalize(struct word_stream *s, struct span text, bool with_sources);

static inline void
word_stream_rewind(struct word_stream *s)
{
	const struct added *added = &s->model->added;

	s->search = (struct added_search){added, &added->normalized, buf_span(&s->normal.text)};
	s->words = NULL;
}

/* Return 1 with the next word, 0 after the last, or -1. */
static inline int
word_stream_next(struct word_stream *s, struct stream_word *word)
{
	if (s->words == NULL) {
		s->step = added_next(&s->search);
		s->words = pretokenizer_run(s->steps, &s->pretokenizer, &s->normal, s->step.before);
		s->next = 0;
		if (s->words == NULL)
			return -1;
	}
	if (s->next == s->words->count) {
		s->words = NULL;
		*word = (struct stream_word){&s->normal, s->step.match, s->step.id};
		return s->step.id >= 0;
	}
	*word = (struct stream_word){s->words->text, s->words->ranges[s->next], -1,
	    s->model->cuts.inside_words && s->normalizer.is_inner &&
		s->step.before.start + s->next == 0};
	s->next++;
	return 1;
}

static inline struct span
stream_word_text(const struct stream_word *word)
{
	return span_range(buf_span(&word->text->text), word->range);
}

/* End a word whose tokens start at `first`: their offsets become offsets into the stretch. */
void stream_word_end(const struct stream_word *word, size_t first, struct tokens *out);

/* Append the text as the subword model sees it, but with its spaces.  The caller checks `out`. */
void word_stream_normal_form(struct word_stream *s, struct span text, struct buf *out);

/* After a failure, return why the text was refused, or NULL if memory ran out; and forget that. */
const char *word_stream_problem(struct word_stream *s, struct subword_state *subword);

void word_stream_free(struct word_stream *s);

#endif
