#include "words/annotations.h"

#include <stdlib.h>

#include "rows/number.h"

static int
read_values(struct annotations *a, const struct cell *cell, const struct cell *words,
    const char *what, struct error *err)
{
	struct span rest = cell->text, value;
	size_t count = 0;

	if (!words->is_list)
		return error_set(err,
		    "each word needs its %s, but the text is not split into words; see --pretokenized",
		    what);
	if (ARRAY_RESERVE(a->values, a->value_cap, words->item_count + 1) < 0)
		return error_memory(err);
	for (; cell->is_list ? count < cell->item_count : (value = span_take_word(&rest)).len > 0;
	     count++)
		a->values[min_size(count, words->item_count)] =
		    cell->is_list ? span_trim(cell_item(cell, count)) : value;
	if (count != words->item_count)
		return error_set(err, "each of the %zu words needs its %s, but the column has %zu",
		    words->item_count, what, count);
	return 0;
}

static int
blame_word(const struct record *r, size_t word, struct error *err)
{
	err->line = record_word_line(r, word);
	return -1;
}

static int
read_heads(struct annotations *a, const struct record *r, struct error *err)
{
	size_t count = r->texts[0].item_count, word;
	int64_t head;

	if (tree_start(&a->tree, count) < 0)
		return error_memory(err);
	for (word = 0; word < count; word++) {
		if (!number_read_whole(a->values[word], &head) || (uint64_t)head > count) {
			error_format(err, false,
			    "the head \"%.*s\" of word %zu is not a number from 0 to %zu",
			    SPAN_SHOWN(a->values[word]), word + 1, count);
			return blame_word(r, word, err);
		}
		if ((size_t)head == word + 1)
			break;
		a->tree.nodes[word].head = (uint32_t)(head == 0 ? word : (size_t)head - 1);
	}
	if (word == count && (word = tree_finish(&a->tree)) == count)
		return 0;
	error_format(err, false,
	    "the heads form a cycle through word %zu; they are numbered from 1, with 0 for a root",
	    word + 1);
	return blame_word(r, word, err);
}

/* IOB1 opens an entity with I, BIOES has E and S, and BILOU calls those L and U. */
static int
read_entities(struct annotations *a, const struct record *r, struct error *err)
{
	bool open = false;

	if (ARRAY_RESERVE(a->entities, a->entity_cap, r->texts[0].item_count + 1) < 0)
		return error_memory(err);
	for (size_t i = 0; i < r->texts[0].item_count; i++) {
		struct span tag = a->values[i], type = span_from(tag, min_size(tag.len, 2));
		char letter = (char)(tag.len > 0 ? tag.data[0] | 0x20 : '?');

		if (letter == 'o' ? tag.len > 1 :
				    !ascii_is_in(letter, "bieslu") ||
			    (tag.len > 1 && !ascii_is_in(tag.data[1], "-_"))) {
			error_format(err, false,
			    "the entity tag \"%.*s\" of word %zu is not O, nor of the form B-X, I-X, E-X or S-X",
			    SPAN_SHOWN(tag), i + 1);
			return blame_word(r, i, err);
		}

		bool continues =
		    open && ascii_is_in(letter, "iel") && span_equal(type, a->entities[i - 1].type);

		a->entities[i] = (struct entity_tag){letter == 'o' ? "O" :
			continues                                  ? "I" :
								     "B",
		    type};
		open = ascii_is_in(letter, "bi");
	}
	return 0;
}

static int
read_relations(struct annotations *a, const struct record *r, struct error *err)
{
	(void)err;
	for (size_t i = 0; i < r->texts[0].item_count; i++)
		a->tree.nodes[i].is_conjunct = span_is(a->values[i], "conj");
	return 0;
}

int
annotations_read(struct annotations *a, const bool wanted[ANNOTATION_COUNT], const struct record *r,
    struct error *err)
{
	static const struct {
		const char *name;
		int (*read)(struct annotations *a, const struct record *r, struct error *err);
	} kinds[] = {[ANNOTATION_HEAD] = {"head", read_heads},
	    [ANNOTATION_RELATION] = {"relation", read_relations},
	    [ANNOTATION_ENTITY] = {"entity tag", read_entities}};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (wanted[i] &&
		    (read_values(a, r->cells[COLUMN_HEAD + i], r->texts, kinds[i].name, err) < 0 ||
			kinds[i].read(a, r, err) < 0))
			return -1;
	return 0;
}

void
annotations_free(struct annotations *a)
{
	tree_free(&a->tree);
	free(a->entities);
	free(a->values);
}
