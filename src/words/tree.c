#include "words/tree.h"

#include <stdlib.h>

#define UNREACHED UINT32_MAX

int
tree_start(struct tree *t, size_t count)
{
	t->count = count;
	if (ARRAY_RESERVE(t->nodes, t->node_cap, count + 1) < 0 ||
	    ARRAY_RESERVE(t->children, t->child_cap, count + 1) < 0 ||
	    ARRAY_RESERVE(t->list, t->list_cap, count + 1) < 0)
		return -1;
	memset(t->nodes, 0, count * sizeof(*t->nodes));
	return 0;
}

static void
list_children(struct tree *t)
{
	uint32_t place = 0;

	for (uint32_t i = 0; i < t->count; i++)
		t->nodes[t->nodes[i].head].child_count += t->nodes[i].head != i;
	for (struct tree_node *n = t->nodes; n < t->nodes + t->count; n++) {
		n->first_child = place;
		place += n->child_count;
		n->child_count = 0;
		n->left_edge = UNREACHED;
	}
	for (uint32_t i = 0; i < t->count; i++) {
		struct tree_node *head = &t->nodes[t->nodes[i].head];

		if (t->nodes[i].head != i)
			t->children[head->first_child + head->child_count++] = i;
		head->left_count += i < t->nodes[i].head;
	}
}

/* Append all that lies below the first `count` words of t->list, each word after its head. */
static size_t
list_descendants(struct tree *t, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct indexes children = tree_children(t, t->list[i]);

		memcpy(t->list + count, children.items, children.count * sizeof(*t->list));
		count += children.count;
	}
	return count;
}

/* A word that no root reaches lies on a cycle, or below one. */
static size_t
find_cycle(const struct tree *t)
{
	size_t word = 0;

	while (t->nodes[word].left_edge != UNREACHED)
		word++;
	for (size_t steps = 0; steps < t->count; steps++)
		word = t->nodes[word].head;
	return word;
}

size_t
tree_finish(struct tree *t)
{
	size_t roots = 0;

	list_children(t);
	for (uint32_t i = 0; i < t->count; i++)
		if (t->nodes[i].head == i)
			t->list[roots++] = i;

	size_t reached = list_descendants(t, roots);

	for (size_t i = 0; i < reached; i++)
		t->nodes[t->list[i]].left_edge = t->nodes[t->list[i]].right_edge = t->list[i];
	if (reached < t->count)
		return find_cycle(t);
	while (reached-- > 0) {
		const struct tree_node *n = &t->nodes[t->list[reached]];
		struct tree_node *head = &t->nodes[n->head];

		head->left_edge = n->left_edge < head->left_edge ? n->left_edge : head->left_edge;
		head->right_edge =
		    n->right_edge > head->right_edge ? n->right_edge : head->right_edge;
		t->nodes[n->left_edge].starts_sentence |= reached < roots;
	}
	return t->count;
}

struct indexes
tree_ancestors(struct tree *t, size_t word)
{
	size_t count = 0;

	for (; t->nodes[word].head != word; word = t->nodes[word].head)
		t->list[count++] = t->nodes[word].head;
	return (struct indexes){t->list, count};
}

static int
by_index(const void *a, const void *b)
{
	const uint32_t *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

struct indexes
tree_subtree(struct tree *t, size_t word)
{
	t->list[0] = (uint32_t)word;

	size_t count = list_descendants(t, 1);

	qsort(t->list, count, sizeof(*t->list), by_index);
	return (struct indexes){t->list, count};
}

struct indexes
tree_conjuncts(struct tree *t, size_t word)
{
	struct indexes children = tree_children(t, word);
	size_t count = 0;

	for (size_t i = t->nodes[word].left_count;
	     i < children.count && !t->nodes[word].is_conjunct; i++)
		if (t->nodes[children.items[i]].is_conjunct)
			t->list[count++] = children.items[i];
	return (struct indexes){t->list, count};
}

void
tree_free(struct tree *t)
{
	free(t->nodes);
	free(t->children);
	free(t->list);
}
