/* The fast path beside the reference path, for the property test and the fuzzer. */
#ifndef TESTS_TWIN_H
#define TESTS_TWIN_H

#include "load/builder.h"
#include "token/encoder.h"

#define TWIN_KERNELS 3

struct twin {
	struct loaded_model loaded;
	const struct simd *simds[TWIN_KERNELS];
	struct encoder *encoders[TWIN_KERNELS][2]; /* without and with detail */
	size_t kernel_count;
};

/* Bits of text that between them reach every rule. */
extern const char *const twin_fragments[];
extern const size_t twin_fragment_count;

/* Published regular expressions, with the sorts of cut at which each must be found to split. */
extern const struct twin_pattern {
	const char *name, *source;
	unsigned splits;
} twin_patterns[];
extern const size_t twin_pattern_count;

/* What a failure prints, so that it can be run again.  twin_init and twin_compare set these. */
extern uint64_t twin_seed;
extern struct span twin_input;

/* Abort with the place and the text of a condition that does not hold. */
#define REQUIRE(condition) ((condition) ? (void)0 : twin_fail(__FILE__, __LINE__, #condition))

_Noreturn void twin_fail(const char *file, int line, const char *condition);

/* A number below `bound`, from a generator that is the same everywhere. */
size_t twin_random(uint64_t *state, size_t bound);

/* Make up a model: its rules, vocabulary and added tokens follow from the seed. */
void twin_init(struct twin *t, uint64_t seed);

/* Its two halves: the model alone; and the encoders for t->loaded. */
void twin_make_model(struct loaded_model *loaded, uint64_t seed);
void twin_open(struct twin *t);

/* Append a step with made-up settings: of that kind, or if it is NULL, of any. */
void twin_add_step(
    struct steps *steps, const struct stage *stage, const struct step_kind *kind, uint64_t *state);

/* Require `got` to have the tokens of `expected`, at least up to the limit. */
void twin_require_same(const struct tokens *got, const struct tokens *expected, size_t limit);

/* Give a builder, whose vocabulary is indexed, made-up steps and any kind of subword model. */
void twin_vary_stages(struct model_builder *b, uint64_t *state);

/* In its place, for a vocabulary that has no index yet: make the model a byte-level one. */
void twin_make_byte_level(struct model_builder *b, uint64_t *state);

/* Make up a regular expression, which may or may not have an automaton. */
void twin_make_expression(struct buf *source, uint64_t *state);

/* Require a pattern's automaton to find what Oniguruma does, unless that gives up. */
void twin_compare_matches(const struct pattern *p, struct regex_state *state, struct span text);

/* Make up a text of fragments, with a stray byte now and then. */
void twin_make_text(struct buf *text, uint64_t *state);

/* Require every kernel to agree with the reference path on any bytes. */
void twin_compare(struct twin *t, struct span bytes, size_t limit);

/* The same for a batch with limits: a valid text, its words as a list, and perhaps each word. */
void twin_compare_batch(struct twin *t, struct span text, uint64_t *state);

/* And for its lines, taken together. */
void twin_compare_lines(struct twin *t, struct span text, uint64_t *state);

void twin_free(struct twin *t);

#endif
