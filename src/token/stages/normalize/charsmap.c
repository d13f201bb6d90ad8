/*
 * The map is the size of a trie in four bytes, that trie, and the texts that it
 * points to, each ended by NUL.  The trie is a Darts double array over bytes.
 * From its top bit, a unit of it holds:
 *
 *	a node	0, offset (21 bits), whether that is in 256s, whether a key ends here, label (8)
 *	a leaf	1, the place of the key's text (31)
 */
#include "token/stages/normalize/charsmap.h"

#include <stdlib.h>

#include "base/bits.h"
#include "base/utf8.h"
#include "token/stages/normalize/grapheme.h"

#define IS_LEAF (UINT32_C(1) << 31)
#define HAS_LEAF 0x100

/* A cluster with fewer bytes is looked up whole. */
#define CLUSTER_BYTES 6

/* No real key comes near this, but a damaged trie can have a loop. */
#define KEY_BYTES_MAX 256

static uint32_t
word_at(struct span map, size_t i)
{
	return load32((const uint8_t *)map.data + 4 * i);
}

static size_t
unit_count(struct span map)
{
	return word_at(map, 0) / 4;
}

static size_t
children_of(size_t slot, uint32_t unit)
{
	return slot ^ (size_t)(unit >> 10) << (unit & 0x200 ? 8 : 0);
}

static struct span
texts_of(struct span map)
{
	return span_from(map, 4 + 4 * unit_count(map));
}

static bool
node_is_sound(struct span map, size_t slot, uint32_t unit)
{
	size_t children = children_of(slot, unit);
	struct span texts = texts_of(map);

	if ((children | 0xff) >= unit_count(map))
		return false;
	if ((unit & HAS_LEAF) == 0)
		return true;

	size_t start = word_at(map, 1 + children) & ~IS_LEAF;

	return start < texts.len && !utf8_is_continuation(texts.data[start]);
}

int
charsmap_check(struct span map, struct error *err)
{
	if (map.len < 8 || unit_count(map) == 0 || unit_count(map) > map.len / 4 - 1)
		return error_set(err, "the character map is damaged: it ends before its trie does");

	struct span texts = texts_of(map);

	if (utf8_valid_prefix(texts) < texts.len)
		return error_set(err, "the character map is damaged: its texts are not UTF-8");
	while (texts.len > 0)
		if (span_take(&texts, '\0').len > CHARSMAP_TEXT_MAX)
			return error_set(err, "the character map has a text of more than %d bytes",
			    CHARSMAP_TEXT_MAX);
	for (size_t slot = 0; slot < unit_count(map); slot++) {
		uint32_t unit = word_at(map, 1 + slot);

		if ((slot == 0 || (unit & IS_LEAF) == 0) && !node_is_sound(map, slot, unit))
			return error_set(
			    err, "the character map is damaged: its trie leads outside it");
	}
	return 0;
}

size_t
charsmap_longest(struct span map)
{
	size_t longest = 0;

	for (struct span texts = texts_of(map); texts.len > 0;)
		longest = max_size(longest, utf8_length(span_take(&texts, '\0')));
	return longest;
}

bool
charsmap_has_space(struct span map)
{
	return (word_at(map, 1 + (children_of(0, word_at(map, 1)) ^ ' ')) & (IS_LEAF | 0xff)) ==
	    ' ';
}

bool
charsmap_has_inner_space(struct span map)
{
	for (size_t slot = 0; slot < unit_count(map); slot++)
		if ((word_at(map, 1 + slot) & (IS_LEAF | 0xff)) == ' ')
			return true;
	return false;
}

/* A place in the trie, and the bytes of the character that it is within. */
struct visit {
	uint32_t children;
	char bytes[UTF8_BYTES_MAX];
	uint8_t len;
	bool is_inner;
};

/* For each slot: the label of the first child that is based there, and of its own next sibling. */
struct links {
	uint8_t first, next;
	bool is_visited;
};

static struct links *
link_siblings(struct span map)
{
	struct links *links = calloc(unit_count(map) + 0x100, sizeof(*links));

	for (size_t slot = 0; links != NULL && slot < unit_count(map); slot++) {
		uint32_t unit = word_at(map, 1 + slot);
		uint8_t label = unit & IS_LEAF ? 0 : (uint8_t)unit;

		if (label != 0) {
			links[slot].next = links[slot ^ label].first;
			links[slot ^ label].first = label;
		}
	}
	return links;
}

/* Move to a child, and list a character that this ends.  Return as the caller does. */
static int
descend(struct span map, struct visit *v, uint8_t label, struct buf *out)
{
	uint32_t unit = word_at(map, 1 + (v->children ^ label));

	v->children = (uint32_t)children_of(v->children ^ label, unit);
	v->bytes[v->len++] = (char)label;
	/* A lead byte has as many high bits as its character has bytes. */
	if (v->len < UTF8_BYTES_MAX && (v->bytes[0] & 0x80 >> v->len) && (v->bytes[0] & 0x80))
		return !(unit & HAS_LEAF);
	if (v->is_inner)
		buf_set_bit(out, utf8_at(v->bytes, 0));
	*v = (struct visit){v->children, .is_inner = true};
	return out->failed ? -1 : 1;
}

int
charsmap_list_inner_chars(struct span map, struct buf *out)
{
	struct links *links = link_siblings(map);
	struct visit *stack = NULL;
	size_t count = 0, cap = 0, steps = 0;
	int rc = links == NULL || ARRAY_RESERVE(stack, cap, 1) < 0 ? -1 : 1;

	if (rc > 0)
		stack[count++] = (struct visit){(uint32_t)children_of(0, word_at(map, 1))};
	while (rc > 0 && count > 0) {
		struct visit parent = stack[--count];

		if (++steps > 4 * unit_count(map))
			rc = 0;
		else if (ARRAY_RESERVE(stack, cap, count + 0x100) < 0)
			rc = -1;
		for (uint8_t label = links[parent.children].first; rc > 0 && label != 0;
		     label = links[parent.children ^ label].next) {
			struct visit *v = &stack[count];

			*v = parent;
			rc = descend(map, v, label, out);
			count += v->len > 0 || !links[v->children].is_visited;
			links[v->children].is_visited |= v->len == 0;
		}
	}
	free(links);
	free(stack);
	return rc;
}

/*
 * Return the length of the shortest or the longest key that starts `key`, and set its text; or 0.
 */
static size_t
match(struct span map, struct span key, bool longest, struct span *text)
{
	size_t slot = children_of(0, word_at(map, 1)), len = 0;

	for (size_t i = 0;
	     i < min_size(key.len, KEY_BYTES_MAX) && key.data[i] != '\0' && (longest || len == 0);
	     i++) {
		uint32_t unit = word_at(map, 1 + (slot ^= (uint8_t)key.data[i]));

		if ((unit & (IS_LEAF | 0xff)) != (uint8_t)key.data[i])
			break;
		slot = children_of(slot, unit);
		if (unit & HAS_LEAF) {
			struct span rest =
			    span_from(texts_of(map), word_at(map, 1 + slot) & ~IS_LEAF);

			*text = span_take(&rest, '\0');
			len = i + 1;
		}
	}
	return len;
}

size_t
charsmap_match(struct span map, struct span text, struct span *replacement)
{
	size_t len = match(map, text, true, replacement);

	return len < text.len && utf8_is_continuation(text.data[len]) ? 0 : len;
}

static bool
look_up(struct span map, const struct aligned_char *chars, size_t count, struct span *text)
{
	char key[CLUSTER_BYTES + UTF8_BYTES_MAX];
	size_t len = 0;

	for (size_t i = 0; i < count; i++)
		len += utf8_put(key + len, chars[i].cp);
	return match(map, (struct span){key, len}, false, text) > 0;
}

/* Append a text that stands for `count` characters.  Return as charsmap_apply does. */
static int
replace(struct chars *out, struct span text, size_t count)
{
	size_t added = 0;

	for (size_t at = 0; at < text.len; added++)
		if (chars_add(out, utf8_next(text.data, &at), (struct range){0}, added >= count) <
		    0)
			return -1;
	if (added < count && out->count > 0)
		out->items[out->count - 1].change -= (int32_t)(count - added);
	return out->count == 0;
}

static int
map_cluster(struct span map, const struct aligned_char *chars, size_t count, struct chars *out)
{
	struct span text;
	size_t bytes = 0;
	int rc = 0;

	for (size_t i = 0; i < count && bytes < CLUSTER_BYTES; i++)
		bytes += utf8_size(chars[i].cp);
	if (count > 1 && bytes < CLUSTER_BYTES && look_up(map, chars, count, &text))
		return replace(out, text, count);
	for (size_t i = 0; i < count && rc >= 0; i++)
		rc |= look_up(map, &chars[i], 1, &text) ?
		    replace(out, text, 1) :
		    chars_add(out, chars[i].cp, chars[i].source, 0);
	return rc;
}

int
charsmap_apply(struct span map, const struct chars *in, struct chars *out)
{
	int rc = 0;

	for (size_t start = 0, end; start < in->count && rc >= 0; start = end) {
		end = grapheme_end(in, start);
		rc |= map_cluster(map, in->items + start, end - start, out);
	}
	return rc;
}
