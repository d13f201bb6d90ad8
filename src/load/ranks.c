#include "load/ranks.h"

#include "base/base64.h"
#include "base/sha256.h"
#include "load/class_patterns.h"
#include "token/stages/pretokenize/byte_level.h"

#define END_OF_TEXT "<|endoftext|>"

/* Twice the longest token of these encodings. */
#define TOKEN_BYTES_MAX 256

static const struct ranks_encoding encodings[] = {
    {"r50k_base", "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930", NULL,
	{{END_OF_TEXT, 50256}}},
    {"p50k_base", "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069", NULL,
	{{END_OF_TEXT, 50256}}},
    {"cl100k_base", "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
	PATTERN_CL100K,
	{{END_OF_TEXT, 100257}, {"<|fim_prefix|>", 100258}, {"<|fim_middle|>", 100259},
	    {"<|fim_suffix|>", 100260}, {"<|endofprompt|>", 100276}}},
    {"o200k_base", "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
	PATTERN_O200K, {{END_OF_TEXT, 199999}, {"<|endofprompt|>", 200018}}},
};

const struct ranks_encoding *
ranks_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(encodings); i++)
		if (strcmp(name, encodings[i].name) == 0)
			return &encodings[i];
	return NULL;
}

/*
 * "!" comes first, or NUL.
 * A compact JSON file is one long word, which must not be read through.
 */
bool
ranks_is_file(struct span text)
{
	text = span_trim(text);
	return (span_skip(&text, "IQ==") || span_skip(&text, "AA==")) && text.len > 0 &&
	    ascii_is_space(text.data[0]) && span_is(span_take_word(&text), "0");
}

/* An editor or git may have changed the white space, so that is put back as it was published. */
int
ranks_identify(struct span text, const struct ranks_encoding **found, struct error *err)
{
	char digest[SHA256_DIGITS + 1];
	struct buf published = {0};
	struct span word;

	for (size_t n = 0; (word = span_take_word(&text)).len > 0; n++) {
		buf_add(&published, word);
		buf_add_char(&published, n % 2 == 0 ? ' ' : '\n');
	}
	sha256(buf_span(&published), digest);
	*found = NULL;
	for (size_t i = 0; i < COUNT_OF(encodings); i++)
		if (strcmp(digest, encodings[i].sha256) == 0)
			*found = &encodings[i];

	int rc = buf_check(&published, err);

	buf_free(&published);
	return rc;
}

static int
add_entries(struct vocab *v, struct span text, struct buf *bytes, struct error *err)
{
	char spelled[2 * TOKEN_BYTES_MAX + BUF_SLACK] = {0};
	struct span word;
	uint64_t rank;

	while ((word = span_take_word(&text)).len > 0) {
		bytes->len = 0;
		if (!base64_decode(bytes, word) || bytes->len > TOKEN_BYTES_MAX ||
		    !span_number(span_take_word(&text), VOCAB_ID_MAX, &rank))
			return error_set(err, "%.*s is not a token with a rank", SPAN_SHOWN(word));
		if (buf_check(bytes, err) < 0 ||
		    vocab_add(v, (struct span){spelled, byte_level_spell(spelled, buf_span(bytes))},
			rank, err) < 0)
			return -1;
	}
	return 0;
}

/* Their ids leave gaps, so they must be entries too.  No word can spell one. */
static int
add_special_entries(
    struct vocab *v, const struct ranks_special *s, struct buf *text, struct error *err)
{
	for (; s->token != NULL; s++) {
		text->len = 0;
		buf_add_string(text, s->token);
		if (buf_check(text, err) < 0 || vocab_add(v, buf_span(text), s->id, err) < 0)
			return -1;
	}
	return 0;
}

/* A token on its way to being merged. */
struct parts {
	struct span token;
	size_t count;
	uint16_t starts[TOKEN_BYTES_MAX + 1];
	uint32_t ranks[TOKEN_BYTES_MAX]; /* of each part with the next, or UINT32_MAX */
};

static int32_t
find_parts(const struct vocab *v, const struct parts *p, size_t first, size_t count)
{
	return first + count > p->count ?
	    -1 :
	    vocab_find(v, span_slice(p->token, p->starts[first], p->starts[first + count]));
}

/*
 * tiktoken joins the two neighbours that together have the lowest rank, the leftmost first.
 * Wherever it makes a token, it has joined the token's bytes in the same order as if they stood
 * alone.  So of all the pairs that spell a token, only the last pair of that order can ever be
 * joined, and a list with that one merge for each token gives the same ids.
 */
static bool
find_merge(const struct vocab *v, struct span token, struct bpe_merge *merge)
{
	struct parts p;

	p.token = token;
	p.count = 0;
	for (size_t at = 0; at < token.len; at += utf8_size(utf8_at(token.data, at)))
		p.starts[p.count++] = (uint16_t)at;
	p.starts[p.count] = (uint16_t)token.len;
	for (size_t i = 0; i < p.count; i++)
		p.ranks[i] = (uint32_t)find_parts(v, &p, i, 2);
	while (p.count > 2) {
		size_t best = 0;

		for (size_t i = 1; i < p.count; i++)
			best = p.ranks[i] < p.ranks[best] ? i : best;
		if (p.ranks[best] == UINT32_MAX)
			return false;
		p.count--;
		for (size_t i = best + 1; i <= p.count; i++) {
			p.starts[i] = p.starts[i + 1];
			p.ranks[i - 1] = p.ranks[i];
		}
		for (size_t i = best - (best > 0); i <= best; i++)
			p.ranks[i] = (uint32_t)find_parts(v, &p, i, 2);
	}
	merge->left = find_parts(v, &p, 0, 1);
	merge->right = find_parts(v, &p, 1, 1);
	return merge->left >= 0 && merge->right >= 0;
}

/* The entries are in the order of their ranks, and the special tokens come after them. */
static int
add_merges(struct model *m, size_t entries, struct error *err)
{
	struct bpe *b = &m->subword.bpe;

	if (ARRAY_RESERVE(b->merges, b->merge_cap, entries) < 0)
		return error_memory(err);
	for (size_t i = 0; i < entries; i++) {
		struct bpe_merge merge = {.result = m->vocab.ids[i]};

		if (find_merge(&m->vocab, vocab_entry_text(&m->vocab, i), &merge))
			b->merges[b->merge_count++] = merge;
	}
	return 0;
}

int
ranks_parse(struct model_builder *b, struct span text, const struct ranks_encoding *encoding,
    struct error *err)
{
	struct model *m = &b->model;
	struct buf scratch = {0};
	int rc = add_entries(&m->vocab, text, &scratch, err);
	size_t entries = m->vocab.count;

	if (rc == 0)
		rc = add_special_entries(&m->vocab, encoding->specials, &scratch, err);
	buf_free(&scratch);
	if (rc < 0 || builder_index(b, err) < 0 ||
	    builder_make_byte_level(b, encoding->expression, err) < 0)
		return -1;
	for (const struct ranks_special *s = encoding->specials; s->token != NULL; s++)
		if (builder_add_special(b, span_of(s->token), err) < 0)
			return -1;
	buf_add(&b->roles[ROLE_EOS], strset_get(&m->added.contents, 0));
	b->bare = false;
	b->is_encoding = true;
	m->subword.bpe.ignore_merges = m->added.split_special = true;
	return add_merges(m, entries, err);
}
