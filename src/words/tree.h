/* A record's dependency tree, from the head that each of its words names. */
#ifndef WORDS_TREE_H
#define WORDS_TREE_H

#include "base/buf.h"

/* Word indexes. */
struct indexes {
	const uint32_t *items;
	size_t count;
};

struct tree_node {
	uint32_t head;                                 /* a root's is itself */
	uint32_t first_child, child_count, left_count; /* in `children` */
	uint32_t left_edge, right_edge; /* the least and greatest index in its subtree */
	bool starts_sentence, is_conjunct;
};

/* Zero it before use. */
struct tree {
	struct tree_node *nodes;
	uint32_t *children, *list; /* each has room for every word */
	size_t count, node_cap, child_cap, list_cap;
};

/*
 * Make room for `count` zeroed nodes, whose heads the caller then sets.
 * Fails only for want of memory.
 */
int tree_start(struct tree *t, size_t count);

/* Fill in the rest.  Return a word that lies on a cycle, or t->count if there is none. */
size_t tree_finish(struct tree *t);

static inline struct indexes
tree_children(const struct tree *t, size_t word)
{
	return (struct indexes){
	    t->children + t->nodes[word].first_child, t->nodes[word].child_count};
}

/* These are valid until the next of them is called. */
struct indexes tree_ancestors(struct tree *t, size_t word); /* nearest first */
struct indexes tree_subtree(struct tree *t, size_t word);   /* in text order */
struct indexes tree_conjuncts(struct tree *t, size_t word);

void tree_free(struct tree *t);

#endif
