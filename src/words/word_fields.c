/* The table of what `words` can say of a word. */
#include "base/utf8.h"
#include "words/lexical.h"
#include "words/word.h"

static int64_t
record(struct word *w)
{
	return (int64_t)w->record->index;
}

static int64_t
word_index(struct word *w)
{
	return (int64_t)w->index;
}

static int64_t
start(struct word *w)
{
	return units_range(&w->source->units, w->bytes).start;
}

static int64_t
end(struct word *w)
{
	return units_range(&w->source->units, w->bytes).end;
}

static int64_t
length(struct word *w)
{
	return (int64_t)utf8_length(w->text);
}

static struct span
text(struct word *w)
{
	return w->text;
}

static struct span
whitespace(struct word *w)
{
	return span_slice(w->source->text, w->bytes.end, max_size(w->next_start, w->bytes.end));
}

static struct span
lower(struct word *w)
{
	w->scratch.len = 0;
	lexical_lower(w->text, &w->scratch);
	return buf_span(&w->scratch);
}

/* What the subword model sees; or an added token, which it does not see. */
static struct span
norm(struct word *w)
{
	const struct model *m = w->model;
	const struct added_token *added = added_find(&m->added, span_trim(w->text));

	if (added != NULL && w->tokens.count == 1 &&
	    added->id == w->source->tokens.ids[w->tokens.first] &&
	    !(added->special && m->added.split_special))
		return span_trim(vocab_token(&m->vocab, added->id));
	w->scratch.len = 0;
	word_stream_normal_form(w->stream, w->text, &w->scratch);
	return span_trim(buf_span(&w->scratch));
}

static struct span
shape(struct word *w)
{
	w->scratch.len = 0;
	lexical_shape(w->text, &w->scratch);
	return buf_span(&w->scratch);
}

static struct span
prefix(struct word *w)
{
	return lexical_prefix(w->text);
}

static struct span
suffix(struct word *w)
{
	return lexical_suffix(w->text);
}

static int64_t
is_oov(struct word *w)
{
	for (size_t i = 0; i < w->tokens.count; i++)
		if (w->source->tokens.ids[w->tokens.first + i] == w->model->unk_id)
			return true;
	return false;
}

static bool
is_judged(struct word *w)
{
	like_advance(&w->like, w->source->text, w->bytes.start);
	return like_covers(&w->like, w->bytes);
}

static int64_t
like_url(struct word *w)
{
	return is_judged(w) && w->like.url;
}

static int64_t
like_email(struct word *w)
{
	return is_judged(w) && w->like.email;
}

static int64_t
like_num(struct word *w)
{
	return is_judged(w) && w->like.number;
}

static int64_t
is_stop(struct word *w)
{
	return strset_find(w->stop_words, lower(w)) >= 0;
}

static const struct tree_node *
node(const struct word *w)
{
	return &w->annotations.tree.nodes[w->index];
}

static int64_t
head(struct word *w)
{
	return node(w)->head;
}

static int64_t
n_lefts(struct word *w)
{
	return node(w)->left_count;
}

static int64_t
n_rights(struct word *w)
{
	return node(w)->child_count - node(w)->left_count;
}

static int64_t
left_edge(struct word *w)
{
	return node(w)->left_edge;
}

static int64_t
right_edge(struct word *w)
{
	return node(w)->right_edge;
}

static int64_t
sent_start(struct word *w)
{
	return node(w)->starts_sentence;
}

static struct indexes
children(struct word *w)
{
	return tree_children(&w->annotations.tree, w->index);
}

static struct indexes
lefts(struct word *w)
{
	return (struct indexes){children(w).items, node(w)->left_count};
}

static struct indexes
rights(struct word *w)
{
	return (struct indexes){children(w).items + node(w)->left_count, (size_t)n_rights(w)};
}

static struct indexes
ancestors(struct word *w)
{
	return tree_ancestors(&w->annotations.tree, w->index);
}

static struct indexes
subtree(struct word *w)
{
	return tree_subtree(&w->annotations.tree, w->index);
}

static struct indexes
conjuncts(struct word *w)
{
	return tree_conjuncts(&w->annotations.tree, w->index);
}

static struct span
ent_iob(struct word *w)
{
	return span_of(w->annotations.entities[w->index].iob);
}

static struct span
ent_type(struct word *w)
{
	return w->annotations.entities[w->index].type;
}

static const struct word_field table[] = {
    {"record", WORD_NUMBER, .number = record},
    {"index", WORD_NUMBER, .number = word_index},
    {"start", WORD_NUMBER, .number = start},
    {"end", WORD_NUMBER, .number = end},
    {"text", WORD_TEXT, .text = text},
    {"whitespace", WORD_TEXT, .text = whitespace},
    {"lower", WORD_TEXT, .text = lower},
    {"norm", WORD_TEXT, .text = norm},
    {"shape", WORD_TEXT, .text = shape},
    {"prefix", WORD_TEXT, .text = prefix},
    {"suffix", WORD_TEXT, .text = suffix},
    {"length", WORD_NUMBER, .number = length},
    {"tokens", WORD_TOKENS},
    {"ids", WORD_IDS},
    {"is_oov", WORD_FLAG, .number = is_oov},
    {"is_alpha", WORD_FLAG, .test = lexical_is_alpha},
    {"is_ascii", WORD_FLAG, .test = lexical_is_ascii},
    {"is_digit", WORD_FLAG, .test = lexical_is_digit},
    {"is_lower", WORD_FLAG, .test = lexical_is_lower},
    {"is_upper", WORD_FLAG, .test = lexical_is_upper},
    {"is_title", WORD_FLAG, .test = lexical_is_title},
    {"is_punct", WORD_FLAG, .test = lexical_is_punct},
    {"is_space", WORD_FLAG, .test = lexical_is_space},
    {"is_bracket", WORD_FLAG, .test = lexical_is_bracket},
    {"is_quote", WORD_FLAG, .test = lexical_is_quote},
    {"is_left_punct", WORD_FLAG, .test = lexical_is_left_punct},
    {"is_right_punct", WORD_FLAG, .test = lexical_is_right_punct},
    {"like_url", WORD_FLAG, .number = like_url},
    {"like_email", WORD_FLAG, .number = like_email},
    {"like_num", WORD_FLAG, .number = like_num},
    {"is_stop", WORD_FLAG, NEEDS_STOP_WORDS, .number = is_stop},
    {"head", WORD_NUMBER, NEEDS_HEAD, .number = head},
    {"n_lefts", WORD_NUMBER, NEEDS_HEAD, .number = n_lefts},
    {"n_rights", WORD_NUMBER, NEEDS_HEAD, .number = n_rights},
    {"left_edge", WORD_NUMBER, NEEDS_HEAD, .number = left_edge},
    {"right_edge", WORD_NUMBER, NEEDS_HEAD, .number = right_edge},
    {"sent_start", WORD_FLAG, NEEDS_HEAD, .number = sent_start},
    {"lefts", WORD_INDEXES, NEEDS_HEAD, .indexes = lefts},
    {"rights", WORD_INDEXES, NEEDS_HEAD, .indexes = rights},
    {"children", WORD_INDEXES, NEEDS_HEAD, .indexes = children},
    {"ancestors", WORD_INDEXES, NEEDS_HEAD, .indexes = ancestors},
    {"subtree", WORD_INDEXES, NEEDS_HEAD, .indexes = subtree},
    {"conjuncts", WORD_INDEXES, NEEDS_RELATION, .indexes = conjuncts},
    {"ent_iob", WORD_TEXT, NEEDS_ENTITY, .text = ent_iob},
    {"ent_type", WORD_TEXT, NEEDS_ENTITY, .text = ent_type},
};
_Static_assert(COUNT_OF(table) <= WORD_FIELDS_MAX, "a row can show every field");

const struct word_field *
word_field_at(size_t i)
{
	return i < COUNT_OF(table) ? &table[i] : NULL;
}
