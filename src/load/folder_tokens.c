/* The added and special tokens that the files of a folder name. */
#include <stdlib.h>

#include "load/folder.h"

struct listed_token {
	uint64_t id;
	struct span token;
};

static int
by_id(const void *a, const void *b)
{
	const struct listed_token *x = a, *y = b;

	return x->id != y->id ? (x->id < y->id ? -1 : 1) : span_compare(x->token, y->token);
}

static int
add_listed(struct jsonfile *f, const struct listed_token *list, size_t count, bool with_flags,
    struct error *err)
{
	struct model *m = &f->builder->model;

	for (size_t i = 0; i < count; i++) {
		struct added_token flags = {.normalized = true};
		struct span content;

		if (jsonfile_token(f, list[i].token, &content, &flags, err) < 0 ||
		    ((with_flags || added_find(&m->added, content) == NULL) &&
			added_put(&m->added, &m->vocab, content, flags, err) < 0))
			return -1;
	}
	return 0;
}

/* Add the tokens of {"id": token, ...} or {"token": id, ...} in order of id. */
static int
add_tokens(struct jsonfile *f, struct span object, bool ids_are_keys, struct error *err)
{
	struct json j = json_open(object);
	struct listed_token *list = NULL;
	size_t count = 0, cap = 0;
	struct span key;
	int rc = 0;

	if (!json_enter(&j, JSON_OBJECT))
		return 0;
	while (rc == 0 && json_member(&j, &key)) {
		struct span value = json_value(&j);

		if (ARRAY_RESERVE(list, cap, count + 1) < 0) {
			rc = error_memory(err);
			break;
		}
		list[count].token = ids_are_keys ? value : key;
		rc = jsonfile_number(f, ids_are_keys ? span_slice(key, 1, key.len - 1) : value,
		    "an id", VOCAB_ID_MAX, &list[count++].id, err);
	}
	if (rc == 0 && count > 0) {
		qsort(list, count, sizeof(*list), by_id);
		rc = add_listed(f, list, count, ids_are_keys, err);
	}
	free(list);
	return rc;
}

/* The two files that can name special tokens, the one with the last word first. */
struct naming {
	struct jsonfile *files[2];
	const struct tokenizer_class *class;
	bool has_flags; /* the tokens that are already added have theirs */
};

/* Only where the class is known is a token that the model lacks added to it. */
static int
make_special(
    const struct naming *n, struct span content, struct added_token flags, struct error *err)
{
	struct model *m = &n->files[0]->builder->model;
	struct added_token *known = added_find(&m->added, content);

	flags.special = true;
	if (known != NULL && n->has_flags)
		known->special = true;
	else if (n->class != NULL || model_find(m, content) >= 0)
		return added_put(&m->added, &m->vocab, content, flags, err);
	return 0;
}

static int
apply_role(const struct naming *n, enum role role, struct error *err)
{
	const char *key = role_key(role),
		   *fallback = n->class != NULL ? n->class->roles[role] : NULL;
	struct jsonfile *f = n->files[json_is_none(json_get(n->files[0]->text, key))];
	struct span value = json_get(f->text, key),
		    content = span_of(fallback != NULL ? fallback : "");
	struct added_token flags = {.special = true};
	struct model_builder *b = f->builder;

	flags.lstrip = role == ROLE_MASK && fallback != NULL && n->class->mask_strips;
	if (!json_is_none(value) && jsonfile_token(f, value, &content, &flags, err) < 0)
		return -1;
	if (content.len == 0 || json_type(value) == JSON_NULL)
		return 0;
	/*
	 * A tokenizer.json keeps its own unknown token and template, unless a
	 * BERT's folder names others.
	 */
	if (b->bare || role == ROLE_PAD ||
	    (value.len > 0 && b->model.subword.kind == &subword_wordpiece &&
		(n->class == NULL || n->class->family == FAMILY_BERT)))
		builder_name_role(b, role, content);
	else if (b->roles[role].len == 0)
		buf_add(&b->roles[role], content);
	return make_special(n, content, flags, err);
}

/* An array of tokens, or an object that names each. */
static int
apply_list(const struct naming *n, struct jsonfile *f, const char *key, struct error *err)
{
	struct json j = json_open(json_get(f->text, key));
	bool named = json_enter(&j, JSON_OBJECT);
	struct span name, content;

	if (!named && !json_enter(&j, JSON_ARRAY))
		return 0;
	while (named ? json_member(&j, &name) : json_element(&j)) {
		struct added_token flags = {.special = true};
		struct span value = json_value(&j);

		if (!json_is_none(value) &&
		    (jsonfile_token(f, value, &content, &flags, err) < 0 ||
			make_special(n, content, flags, err) < 0))
			return -1;
	}
	return 0;
}

int
folder_apply_tokens(struct jsonfile files[FOLDER_FILE_COUNT], const struct tokenizer_class *class,
    struct error *err)
{
	/* New tokens get their ids in this order. */
	static const enum role order[] = {
	    ROLE_BOS, ROLE_EOS, ROLE_UNK, ROLE_SEP, ROLE_PAD, ROLE_CLS, ROLE_MASK};
	struct jsonfile *config = &files[FOLDER_CONFIG], *added = &files[FOLDER_ADDED];
	struct span described = json_get(config->text, "added_tokens_decoder");
	bool modern = json_type(described) == JSON_OBJECT, bare = config->builder->bare;
	/* As in transformers, the map has the last word only in older folders. */
	struct naming n = {
	    {modern ? config : &files[FOLDER_SPECIALS], modern ? &files[FOLDER_SPECIALS] : config},
	    class, modern || !bare};

	if (add_tokens(config, described, true, err) < 0 ||
	    (!modern && add_tokens(added, added->text, false, err) < 0))
		return -1;
	for (size_t i = 0; i < COUNT_OF(order); i++)
		if (apply_role(&n, order[i], err) < 0)
			return -1;
	for (size_t i = 0; i < 2; i++)
		if (apply_list(&n, n.files[i], "additional_special_tokens", err) < 0 ||
		    apply_list(&n, n.files[i], "extra_special_tokens", err) < 0)
			return -1;
	return 0;
}
