/* Made-up stages beyond BERT's recipe: steps of any kind, and BPE and Unigram models. */
#include "base/base64.h"
#include "base/escape.h"
#include "base/utf8.h"
#include "token/stages/normalize/charsmap.h"
#include "token/stages/pretokenize/byte_level.h"
#include "twin.h"

/* As tests/tools/charsmap.py: each node of the trie has a block of 256 units. */
static void
make_charsmap(struct buf *map, bool with_space)
{
	static const char *const pairs[][2] = {{"\t", " "}, {"\x01", ""}, {"\u00a0", " "},
	    {"\ufb01", "fi"}, {"b\u0301", "B"}, {"\u00a8", " \u0308"}, {"\u0600", "#"},
	    {" \u0323", "!"}};
	static uint32_t units[1 + 32 * 256];
	uint32_t *unit = units + 1, used = 512;
	struct buf texts = {0};
	struct error err;

	memset(units, 0, sizeof(units));
	unit[0] = 256 << 10;
	for (size_t i = 0; i < COUNT_OF(pairs) - !with_space; i++) {
		uint32_t block = 256, slot = 0;

		for (const char *p = pairs[i][0]; *p != '\0'; p++) {
			slot = block ^ (uint8_t)*p;
			if (unit[slot] == 0) {
				unit[slot] = (slot ^ used) << 10 | (uint8_t)*p;
				used += 256;
			}
			block = slot ^ unit[slot] >> 10;
		}
		unit[slot] |= 0x100;
		unit[block] = 1U << 31 | (uint32_t)texts.len;
		buf_add(&texts, (struct span){pairs[i][1], strlen(pairs[i][1]) + 1});
	}
	units[0] = 4 * used;
	for (size_t i = 0; i < 4 * (1 + (size_t)used); i++)
		buf_add_char(map, (char)(units[i / 4] >> i % 4 * 8));
	buf_add(map, buf_span(&texts));
	REQUIRE(charsmap_check(buf_span(map), &err) == 0);
	buf_free(&texts);
}

static const char *
any_fragment(uint64_t *state)
{
	return twin_fragments[twin_random(state, twin_fragment_count)];
}

static void
add_any_text(struct buf *json, uint64_t *state)
{
	static const char *const likely[] = {" ", " ", CUT_MARK_TEXT, CUT_MARK_TEXT, "", "_"};

	escape_json(json,
	    span_of(twin_random(state, 3) > 0 ? likely[twin_random(state, COUNT_OF(likely))] :
						any_fragment(state)));
}

/* Only an expression that has an automaton is sure to refuse no text. */
static void
add_any_expression(struct buf *json, uint64_t *state)
{
	const struct automaton *automaton = NULL;
	struct pages memory = {0};
	struct buf source = {0};

	if (twin_random(state, 3) > 0)
		buf_add_string(
		    &source, twin_patterns[twin_random(state, twin_pattern_count)].source);
	while (automaton_build(&automaton, &memory, buf_span(&source)) == 0 && automaton == NULL)
		twin_make_expression(&source, state);
	escape_json(json, buf_span(&source));
	pages_free(&memory);
	buf_free(&source);
}

static void
add_any_pattern(struct buf *json, uint64_t *state)
{
	bool is_regex = twin_random(state, 3) > 0;

	buf_printf(json, "{\"%s\": ", is_regex ? "Regex" : "String");
	if (is_regex)
		add_any_expression(json, state);
	else if (twin_random(state, 2) == 0)
		buf_add_string(json, twin_random(state, 4) > 0 ? "\" \"" : "\"" CUT_MARK_TEXT "\"");
	else
		escape_json(json, span_of(any_fragment(state)));
	buf_add_char(json, '}');
}

static void
add_any_value(struct buf *json, const struct parameter *p, uint64_t *state)
{
	struct buf map = {0};
	size_t choices = 1;

	if (p->type == PARAMETER_FLAG || p->type == PARAMETER_TRUE) {
		buf_add_string(json, twin_random(state, 2) == 0 ? "true" : "false");
	} else if (p->type == PARAMETER_CHOICE) {
		while (p->choices[choices] != NULL)
			choices++;
		buf_printf(json, "\"%s\"",
		    p->choices[twin_random(state, 2) == 0 ? p->fallback :
							    twin_random(state, choices)]);
	} else if (p->type == PARAMETER_NUMBER) {
		buf_add_number(json, (int64_t)twin_random(state, 3));
	} else if (p->type == PARAMETER_PATTERN) {
		add_any_pattern(json, state);
	} else if (p->type == PARAMETER_BASE64) {
		make_charsmap(&map, twin_random(state, 4) == 0);
		buf_add_char(json, '"');
		base64_encode(json, buf_span(&map));
		buf_add_char(json, '"');
	} else {
		add_any_text(json, state);
	}
	buf_free(&map);
}

void
twin_add_step(
    struct steps *steps, const struct stage *stage, const struct step_kind *kind, uint64_t *state)
{
	struct buf json = {0};
	struct error err;
	size_t before = steps->count, tries = 0;

	if (kind == NULL)
		kind = &stage->kinds[twin_random(state, stage->count)];
	for (bool done = false; !done; REQUIRE(++tries < 1000)) {
		while (steps->count > before)
			steps_drop(steps);
		json.len = 0;
		buf_printf(&json, "{\"type\": \"%s\"", kind->name);
		for (const struct parameter *p = kind->parameters; p != NULL && p->key != NULL;
		     p++) {
			buf_printf(&json, ", \"%s\": ", p->key);
			add_any_value(&json, p, state);
		}
		buf_add_char(&json, '}');
		if (kind->is_internal)
			done = steps_add(steps, stage, kind->name, (struct step){0}, &err) == 0 &&
			    parameters_read(
				kind->parameters, buf_span(&json), steps_last(steps), &err) == 0 &&
			    (kind->prepare == NULL ||
				kind->prepare(steps, buf_span(&json), &err) == 0);
		else
			done = steps_read(steps, stage, buf_span(&json), &err) == 0;
	}
	buf_free(&json);
}

/* Merge wherever the vocabulary has an entry and both its parts. */
static void
add_merges(struct model *m)
{
	struct error lacking;

	for (size_t i = 0; i < m->vocab.indexed; i++) {
		struct span entry = vocab_entry_text(&m->vocab, i);

		for (size_t at = 1; at < entry.len; at++)
			(void)bpe_add_merge(&m->subword.bpe, &m->vocab, span_slice(entry, 0, at),
			    span_from(entry, at), &lacking);
	}
}

/* Few different scores make for many ties. */
static void
add_scores(struct model *m, uint64_t *state)
{
	struct unigram *u = &m->subword.unigram;

	REQUIRE(ARRAY_RESERVE(u->scores, u->cap, m->vocab.count) == 0);
	for (; u->count < m->vocab.count; u->count++)
		u->scores[u->count] = -0.1 * (double)twin_random(state, 6);
}

/* The steps of a language model, with a token for every byte and some for spelled fragments. */
void
twin_make_byte_level(struct model_builder *b, uint64_t *state)
{
	struct model *m = &b->model;
	struct buf text = {0};
	struct error err;

	for (size_t i = 0; i < 900; i++) {
		char byte = (char)i;
		struct span bytes =
		    i < 256 ? (struct span){&byte, 1} : span_of(any_fragment(state));

		text.len = i < 256 || twin_random(state, 2) == 0 || text.len > 20 ? 0 : text.len;
		REQUIRE(buf_room(&text, 2 * bytes.len) != NULL);
		for (size_t at = 0; at < bytes.len; at++) {
			text.len +=
			    byte_level_spell(text.data + text.len, span_slice(bytes, at, at + 1));
			if (i < 256 || text.len > 2)
				REQUIRE(vocab_add(
					    &m->vocab, buf_span(&text), m->vocab.count, &err) == 0);
		}
	}
	buf_free(&text);
	REQUIRE(vocab_index(&m->vocab, &err) == 0);
	buf_add_string(&b->about.own_normalizer, "null");
	b->about.own_pretokenizer = true;
	if (twin_random(state, 2) == 0)
		twin_add_step(&m->normalizer, &stage_normalizer, NULL, state);
	for (size_t steps = twin_random(state, 3); steps > 0; steps--) {
		twin_add_step(&m->pretokenizer, &stage_pretokenizer,
		    stage_kind(&stage_pretokenizer, span_of("\"Split\"")), state);
		if (twin_random(state, 4) > 0)
			steps_last(&m->pretokenizer)->behavior = SPLIT_ISOLATED;
	}
	REQUIRE(
	    steps_add(&m->pretokenizer, &stage_pretokenizer, "ByteLevel",
		(struct step){.splits = m->pretokenizer.count == 0 || twin_random(state, 4) == 0},
		&err) == 0);
	m->subword.kind = &subword_bpe;
	m->subword.bpe.ignore_merges = twin_random(state, 3) == 0;
	add_merges(m);
}

void
twin_vary_stages(struct model_builder *b, uint64_t *state)
{
	struct model *m = &b->model;
	size_t kinds = 1;

	buf_add_string(&b->about.own_normalizer, "null");
	b->about.own_pretokenizer = true;
	for (size_t steps = twin_random(state, 3); steps > 0; steps--)
		twin_add_step(&m->normalizer, &stage_normalizer, NULL, state);
	for (size_t steps = 1 + twin_random(state, 2); steps > 0; steps--)
		twin_add_step(&m->pretokenizer, &stage_pretokenizer, NULL, state);
	while (subword_kind_at(kinds) != NULL)
		kinds++;
	m->subword.kind = subword_kind_at(twin_random(state, kinds));
	/* The subword model is asked about cuts only if no step splits, which is rare. */
	if (m->subword.kind->cuts_before_marks != NULL && twin_random(state, 2) == 0)
		while (
		    m->pretokenizer.count != 1 || step_cut_rule(m->pretokenizer.list).joins == 0) {
			steps_free(&m->pretokenizer);
			twin_add_step(&m->pretokenizer, &stage_pretokenizer, NULL, state);
		}
	if (m->subword.kind->has_scores)
		add_scores(m, state);
	if (!m->subword.kind->has_merges)
		return;
	add_merges(m);
	b->drops_unknown = twin_random(state, 3) == 0;
	for (const struct parameter *p = m->subword.kind->parameters; p->key != NULL; p++)
		if (p->type == PARAMETER_FLAG)
			*((bool *)&m->subword + p->offset) = twin_random(state, 3) == 0;
}
