/* The normal form of a new key: from the character table where that is exact, else by the stage. */
#include "base/counters.h"
#include "token/fast/keys.h"
#include "token/stages/normalize/sentencepiece.h"

#define NORMALIZED_AT_ONCE 4096

/* A cluster is packed in one number, so it can have three characters. */
#define CHAR_BITS 21
#define CLUSTER_CHARS 3

/* Gather the kinds that all of a text's characters have, and those that any has. */
static inline int
gather_kinds(struct keys *k, struct span text, unsigned *all, unsigned *any)
{
	struct char_table *table = &k->plan->chars;
	unsigned kind, common = *all, some = *any;

	for (size_t at = 0; at < text.len;) {
		if (unlikely(char_table_get(table, k, utf8_next(text.data, &at), &kind) == NULL))
			return -1;
		common &= kind;
		some |= kind;
	}
	*all = common;
	*any = some;
	return 0;
}

/* Whether the normalizer leaves the characters, which are packed as `cluster`; or -1. */
static int
leaves_cluster(struct keys *k, uint64_t cluster, struct span text)
{
	uint64_t *known = &k->clusters[cluster * MIX_A >> (64 - KEYS_CLUSTER_BITS)];
	struct word_stream *s = &k->stream;
	int rc = *known == cluster ?
	    1 :
	    normalizer_leaves_cluster(&k->model->normalizer, &s->normalizer, text);

	if (rc > 0)
		*known = cluster;
	return rc;
}

/*
 * Most text with combining marks is in its normal form already, which shows in each character and
 * the marks that follow it.
 */
int
keys_is_normal(struct keys *k, struct span key)
{
	uint64_t cluster = 0;
	size_t start = 0, chars = 0;
	bool has_marks = false;

	if (!k->plan->takes[SHORTCUT_CLUSTERS])
		return 0;

	for (size_t at = 0, next = 0;; at = next) {
		uint32_t cp = at < key.len ? utf8_next(key.data, &next) : 'a';
		unsigned kind;

		if (char_table_get(&k->plan->chars, k, cp, &kind) == NULL)
			return -1;
		if (kind & KIND_NONLOCAL) {
			has_marks = true;
			if (++chars > CLUSTER_CHARS || cp == 0)
				return 0;
			cluster = cluster << CHAR_BITS | cp;
			continue;
		}

		int rc = has_marks ? leaves_cluster(k, cluster, span_slice(key, start, at)) : 1;

		if (rc <= 0 || at == key.len)
			return rc;
		if (unlikely(!(kind & KIND_UNCHANGED) || cp == 0))
			return 0;
		cluster = cp;
		start = at;
		chars = 1;
		has_marks = false;
	}
}

/* Append the normal form of the next few thousand characters, from the table. */
static inline int
append_entries(struct keys *k, struct span key, size_t *at, bool with_sources)
{
	struct aligned_text *normal = &k->stream.normal;
	struct char_table *table = &k->plan->chars;
	size_t next = *at, end = min_size(key.len, next + NORMALIZED_AT_ONCE),
	       len = normal->text.len;

	if (aligned_reserve(normal, (end - next) * CHAR_TEXT_BYTES) < 0)
		return -1;
	for (char *to = normal->text.data; next < end;) {
		uint32_t start = (uint32_t)next;
		unsigned kind;
		const struct char_entry *entry =
		    char_table_get(table, k, utf8_next(key.data, &next), &kind);

		if (unlikely(entry == NULL))
			return -1;
		memcpy(to + len, (const char *)entry, sizeof(*entry)); /* the buffer has slack */
		for (size_t i = 0; with_sources && i < entry->len; i++)
			normal->sources[len + i] = (struct range){start, (uint32_t)next};
		len += entry->len;
	}
	normal->text.len = len;
	*at = next;
	return 0;
}

/* Append the key from `at` on as it is. */
static int
append_unchanged(struct aligned_text *normal, struct span key, size_t at)
{
	if (aligned_reserve(normal, key.len - at) < 0)
		return -1;

	size_t to = normal->text.len;

	copy_sixteens(normal->text.data + to, key.data + at, key.len - at);
	normal->text.len += key.len - at;
	for (size_t next = at; normal->has_sources && at < key.len; at = next) {
		utf8_next(key.data, &next);
		for (size_t i = at; i < next; i++)
			normal->sources[to++] = (struct range){(uint32_t)at, (uint32_t)next};
	}
	return 0;
}

/* Append the normal form of key[at..], and return 1; or 0 if the table does not give it; or -1. */
static int
append_normal(struct keys *k, struct span key, size_t at, unsigned all, unsigned any)
{
	struct aligned_text *normal = &k->stream.normal;
	int rc = any & KIND_NONLOCAL ? keys_is_normal(k, span_from(key, at)) : 1;

	if (rc > 0 && ((all & KIND_UNCHANGED) || (any & KIND_NONLOCAL)))
		return append_unchanged(normal, key, at) < 0 ? -1 : 1;
	while (rc > 0 && at < key.len)
		if ((normal->has_sources ? append_entries(k, key, &at, true) :
					   append_entries(k, key, &at, false)) < 0)
			return -1;
	return rc;
}

int
keys_normalize(struct keys *k, struct span key, bool with_sources)
{
	struct word_stream *s = &k->stream;
	uint32_t space = k->model->cuts.marks_spaces ? CUT_MARK : ' ';
	bool has_space = key.data[0] == ' '; /* the cuts say what becomes of that */
	unsigned all = KIND_UNCHANGED, any = 0;

	aligned_clear(&s->normal, with_sources);
	if ((has_space && aligned_add(&s->normal, space, (struct range){0, 1}) < 0) ||
	    (k->model->normalizer.count > 0 &&
		gather_kinds(k, span_from(key, has_space), &all, &any) < 0))
		return -1;

	int rc = k->plan->takes[SHORTCUT_CHARS] ? append_normal(k, key, has_space, all, any) : 0;

	s->normalizer.is_inner = true;
	s->normalizer.ends_in_space = s->normalizer.needs_whole = false;
	/* If a lone space is all that is left, some step may strip it. */
	if (rc < 0 || (rc > 0 && (!has_space || s->normal.text.len > utf8_size(space))))
		return rc < 0 ? -1 : 0;
	counters_add(COUNTER_NORMALIZED, 1);
	return word_stream_normalize(s, key, with_sources);
}

/* Whether the start of a text changes only what becomes of its first character. */
static bool
starts_locally(const struct steps *n)
{
	for (const struct step *s = n->list; s < n->list + n->count; s++)
		if (!(n->count == 1 && s->kind->normalize == sentencepiece_normalize) &&
		    !step_is(s, "Prepend") &&
		    !(step_is(s, "Replace") && !s->pattern.is_regex && s->pattern.source.len == 1))
			return false;
	return true;
}

int
keys_open_stretch(struct keys *k, struct span text, struct range stretch, bool with_sources)
{
	const struct model *m = k->model;
	struct span key = span_range(text, stretch);
	bool suits = k->plan->takes[SHORTCUT_CHARS] && key.len > 0 &&
	    !m->added.typed_is_normalized && starts_locally(&m->normalizer);
	unsigned all = KIND_UNCHANGED, any = 0;
	size_t at = 0;

	if (suits && m->normalizer.count > 0 && gather_kinds(k, key, &all, &any) < 0)
		return -1;
	if (!suits || (any & KIND_NONLOCAL))
		return word_stream_open(&k->stream, text, stretch, with_sources);
	utf8_next(key.data, &at);
	stretch.end = stretch.start + (uint32_t)at;
	if (word_stream_open(&k->stream, text, stretch, with_sources) < 0 ||
	    append_normal(k, key, at, all, any) < 0)
		return -1;
	word_stream_rewind(&k->stream);
	return 0;
}
