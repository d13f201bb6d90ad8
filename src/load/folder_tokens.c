/* The added and special tokens that the files of a folder name. */
#include <stdio.h>
#include <stdlib.h>

#include "load/folder.h"

/* The special tokens that one version of transformers asks for, in the order that it adds them. */
struct specials {
	struct folder *folder;
	const struct tokenizer_class *class; /* NULL if that version cannot load the folder */
	bool is_v5;
	bool reads_map; /* special_tokens_map.json, which only an older folder has a use for */

	struct strset contents;
	struct special {
		struct added_token flags;
		bool is_stated; /* by a file, and not by the class */
		bool overrides; /* the flags of a token that is added already */
	} * list;
	size_t cap;
	int32_t roles[ROLE_COUNT]; /* each one's place in the list, or -1 */
};

struct listed_token {
	uint64_t id;
	struct span token;
};

static bool
flags_equal(struct added_token a, struct added_token b)
{
	return a.normalized == b.normalized && a.single_word == b.single_word &&
	    a.lstrip == b.lstrip && a.rstrip == b.rstrip;
}

/* Return its place in the list, or -1. */
static int32_t
list_special(struct specials *s, struct span content, struct special special, struct error *err)
{
	size_t known = s->contents.count;
	int32_t place = strset_add(&s->contents, content);

	if (place < 0 || ARRAY_RESERVE(s->list, s->cap, s->contents.count) < 0)
		return error_memory(err);
	special.flags.special = true;
	if ((size_t)place == known)
		s->list[place] = special;
	/* Of two roles with one token, the versions heed different ones. */
	s->folder->disputes[DISPUTE_TOKENS] |= !flags_equal(s->list[place].flags, special.flags);
	s->list[place].is_stated |= special.is_stated;
	return place;
}

/* A token that is an object states its own flags. */
static int32_t
list_value(struct specials *s, enum folder_file file, struct span value, struct added_token flags,
    struct error *err)
{
	struct span content;

	if (json_type(value) == JSON_OBJECT)
		flags = (struct added_token){.special = file == FOLDER_SPECIALS};
	if (jsonfile_token(&s->folder->files[file], value, &content, &flags, err) < 0)
		return -1;
	return list_special(s, content, (struct special){flags, true}, err);
}

static int
list_role(struct specials *s, enum role role, struct error *err)
{
	const struct folder *f = s->folder;
	const struct tokenizer_class *class = s->class;
	const char *key = role_key(role),
		   *fallback = s->is_v5 && class->roles_v5[role] != NULL ? class->roles_v5[role] :
									   class->roles[role];
	enum folder_file file = s->reads_map && folder_value(f, FOLDER_SPECIALS, key).len > 0 ?
	    FOLDER_SPECIALS :
	    FOLDER_CONFIG;
	struct span value = folder_value(f, file, key);
	bool bare_v4 = !s->is_v5 && folder_is_bare(f);
	struct added_token flags = {.normalized = class->normalizes_roles && !bare_v4,
	    .lstrip = role == ROLE_MASK &&
		((s->is_v5 ? class->mask_strips_v5 : class->mask_strips_v4) ||
		    (bare_v4 && class->is_deberta))};
	/* A tokenizer.json's padding names a token too. */
	struct span implied = fallback != NULL     ? span_of(fallback) :
	    role == ROLE_PAD && !folder_is_bare(f) ? buf_span(&f->builder->roles[role]) :
						     span_of("");

	bool overrides = !s->is_v5 &&
	    (flags.lstrip || class->states_roles_v4 ||
		(bare_v4 && class->family == FAMILY_BYTE_LEVEL));

	s->roles[role] = -1;
	if (json_type(value) == JSON_NULL || json_is(value, "") ||
	    (value.len == 0 && implied.len == 0))
		return 0;
	s->roles[role] = value.len > 0 ?
	    list_value(s, file, value, flags, err) :
	    list_special(s, implied, (struct special){flags, false, overrides}, err);
	return s->roles[role] < 0 ? -1 : 0;
}

/* List the tokens of an array, or of an object that names each, if the value has that type. */
static int
list_values(struct specials *s, enum folder_file file, const char *key, enum json_type type,
    struct error *err)
{
	struct json j = json_open(folder_value(s->folder, file, key));
	struct span name;

	if ((file == FOLDER_SPECIALS && !s->reads_map) || !json_enter(&j, type))
		return 0;
	while (type == JSON_OBJECT ? json_member(&j, &name) : json_element(&j)) {
		struct span value = json_value(&j);

		if (!json_is_none(value) &&
		    list_value(s, file, value, (struct added_token){0}, err) < 0)
			return -1;
	}
	return 0;
}

/* Version 5 takes any other key that ends in _token for a special token. */
static int
list_other_roles(struct specials *s, struct error *err)
{
	struct json j = json_open(s->folder->files[FOLDER_CONFIG].text);
	struct span key;

	for (bool entered = json_enter(&j, JSON_OBJECT); entered && json_member(&j, &key);) {
		struct span value = json_value(&j);
		bool is_other =
		    span_ends(key, "_token\"") && json_type(value) == JSON_STRING && value.len > 2;

		for (enum role role = 0; role < ROLE_COUNT; role++)
			is_other &= !json_is(key, role_key(role));
		if (is_other &&
		    list_value(s, FOLDER_CONFIG, value, (struct added_token){0}, err) < 0)
			return -1;
	}
	return 0;
}

static bool
has_extra_ids(const struct specials *s)
{
	for (size_t i = 0; i < s->contents.count; i++)
		if (span_starts(strset_get(&s->contents, i), span_of("<extra_id_")))
			return true;
	return false;
}

/* The class's own further tokens, where the folder has `listed` none. */
static int
list_extras(struct specials *s, bool listed, struct error *err)
{
	struct span rest = span_of(s->class->extras != NULL && !listed ? s->class->extras : ""),
		    token;
	uint64_t count = 0;
	char name[32];

	while ((token = span_take_word(&rest)).len > 0)
		if (list_special(s, token, (struct special){0}, err) < 0)
			return -1;
	if (!has_extra_ids(s) && folder_extra_ids(s->folder, s->class, &count, err) < 0)
		return -1;
	for (unsigned i = 0; i < count; i++) {
		(void)snprintf(name, sizeof(name), "<extra_id_%u>", i);
		if (list_special(s, span_of(name), (struct special){0}, err) < 0)
			return -1;
	}
	return 0;
}

static bool
has_list(const struct specials *s, enum folder_file file, const char *key)
{
	return (file != FOLDER_SPECIALS || s->reads_map) &&
	    json_type(folder_value(s->folder, file, key)) == JSON_ARRAY;
}

static int
list_rest_v4(struct specials *s, struct error *err)
{
	static const char key[] = "additional_special_tokens";

	if (list_values(s, FOLDER_CONFIG, key, JSON_ARRAY, err) < 0 ||
	    list_values(s, FOLDER_SPECIALS, key, JSON_ARRAY, err) < 0 ||
	    list_extras(
		s, has_list(s, FOLDER_CONFIG, key) || has_list(s, FOLDER_SPECIALS, key), err) < 0)
		return -1;
	return list_values(s, FOLDER_CONFIG, "extra_special_tokens", JSON_OBJECT, err);
}

/* Version 5 reads only the first of the lists that it finds. */
static int
list_rest_v5(struct specials *s, struct error *err)
{
	static const char old[] = "additional_special_tokens", new[] = "extra_special_tokens";
	struct span extra = folder_value(s->folder, FOLDER_CONFIG, new);
	const char *key =
	    json_index(extra, 0).len > 0 || !has_list(s, FOLDER_CONFIG, old) ? new : old;

	if (list_other_roles(s, err) < 0 ||
	    list_values(s, FOLDER_CONFIG, new, JSON_OBJECT, err) < 0)
		return -1;
	if (has_list(s, FOLDER_CONFIG, key))
		return list_values(s, FOLDER_CONFIG, key, JSON_ARRAY, err);
	if (list_values(s, FOLDER_SPECIALS, old, JSON_ARRAY, err) < 0)
		return -1;
	return list_extras(s, has_list(s, FOLDER_SPECIALS, old), err);
}

static int
list_specials(struct specials *s, struct error *err)
{
	static const enum role order[] = {
	    ROLE_BOS, ROLE_EOS, ROLE_UNK, ROLE_SEP, ROLE_PAD, ROLE_CLS, ROLE_MASK};

	if (s->class == NULL)
		return 0;
	for (size_t i = 0; i < COUNT_OF(order); i++)
		if (list_role(s, order[i], err) < 0)
			return -1;
	return s->is_v5 ? list_rest_v5(s, err) : list_rest_v4(s, err);
}

static int
by_id(const void *a, const void *b)
{
	const struct listed_token *x = a, *y = b;

	return x->id != y->id ? (x->id < y->id ? -1 : 1) : span_compare(x->token, y->token);
}

/* The steps of BERT's recipe are not in the model yet. */
static bool
has_normalizer(const struct model_builder *b)
{
	return b->about.own_normalizer.len > 0 ?
	    b->model.normalizer.count > 0 :
	    b->has_bert_normalizer || b->about.recipe.lowercase;
}

/* An entry of added_tokens_decoder states its flags.  One of added_tokens.json gives way to any. */
static int
add_listed(const struct specials *s, struct span value, struct error *err)
{
	struct jsonfile *file = &s->folder->files[s->reads_map ? FOLDER_ADDED : FOLDER_CONFIG];
	struct model *m = &s->folder->builder->model;
	struct added_token flags = {.normalized = true};
	struct span content;

	if (jsonfile_token(file, value, &content, &flags, err) < 0)
		return -1;

	const struct added_token *known = added_find(&m->added, content);

	if (s->reads_map) {
		int32_t place = strset_find(&s->contents, content);

		if (known != NULL)
			return 0;
		flags.special = place >= 0 && s->list[place].is_stated;
		flags.normalized = !flags.special;
		s->folder->disputes[DISPUTE_TOKENS] |=
		    flags.special && !flags_equal(flags, s->list[place].flags);
	} else if (known != NULL && known->normalized != flags.normalized) {
		/* Version 4 then matches it in both ways. */
		s->folder->disputes[DISPUTE_TOKENS] |= has_normalizer(s->folder->builder);
	}
	return added_put(&m->added, &m->vocab, content, flags, err);
}

/* Add the tokens of {"id": token, ...}, or an older folder's {"token": id, ...}, by id. */
static int
add_numbered(const struct specials *s, struct error *err)
{
	const struct jsonfile *file =
	    &s->folder->files[s->reads_map ? FOLDER_ADDED : FOLDER_CONFIG];
	struct json j =
	    json_open(s->reads_map ? file->text : json_get(file->text, "added_tokens_decoder"));
	struct listed_token *list = NULL;
	size_t count = 0, cap = 0;
	struct span key;
	int rc = 0;

	for (bool entered = json_enter(&j, JSON_OBJECT);
	     entered && rc == 0 && json_member(&j, &key);) {
		struct span value = json_value(&j);

		if (ARRAY_RESERVE(list, cap, count + 1) < 0) {
			rc = error_memory(err);
			break;
		}
		list[count].token = s->reads_map ? key : value;
		rc = jsonfile_number(file, s->reads_map ? value : span_slice(key, 1, key.len - 1),
		    "an id", VOCAB_ID_MAX, &list[count++].id, err);
	}
	if (count > 0)
		qsort(list, count, sizeof(*list), by_id);
	for (size_t i = 0; rc == 0 && i < count; i++)
		rc = add_listed(s, list[i].token, err);
	free(list);
	return rc;
}

/* Whether the other version would not add the lead's ith token, or would add it otherwise. */
static bool
is_disputed(const struct specials *lead, size_t i, const struct specials *other, int32_t *latest)
{
	const struct model *m = &lead->folder->builder->model;
	struct span content = strset_get(&lead->contents, i);
	int32_t place = strset_find(&other->contents, content), before = *latest;

	/* The order decides the ids of those that the vocabulary lacks. */
	if (vocab_find(&m->vocab, content) < 0)
		*latest = place;
	return place < 0 || *latest < before ||
	    !flags_equal(lead->list[i].flags, other->list[place].flags);
}

/* A token that is added already keeps its flags, unless both versions replace them. */
static void
settle_flags(struct folder *f, const struct special *special, struct added_token *known)
{
	const struct tokenizer_class *v5 = f->classes.v5;
	bool resets = v5 != NULL && v5->resets_flags_v5;
	bool agreed = resets ? special->overrides || f->classes.v4 == NULL : v5 == NULL;
	struct added_token wanted = special->overrides ? special->flags : (struct added_token){0};

	known->special = wanted.special = true;
	wanted.id = known->id;
	wanted.normalized = known->normalized;
	if (!special->overrides && !resets)
		return;
	/* Version 5 splits SentencePiece's words at white space, which strips a mask as well. */
	if (v5 != NULL && v5->family == FAMILY_SENTENCEPIECE) {
		known->lstrip |= wanted.lstrip && f->disputes[DISPUTE_STEPS];
		wanted.lstrip = known->lstrip;
	}
	f->disputes[DISPUTE_TOKENS] |= v5 != NULL && !flags_equal(*known, wanted);
	if (agreed || folder_is_bare(f))
		*known = wanted;
}

/* A tokenizer.json gains only what both would add. */
static int
add_specials(const struct specials *lead, const struct specials *other, struct error *err)
{
	struct folder *f = lead->folder;
	struct model *m = &f->builder->model;
	bool *disputed = &f->disputes[DISPUTE_TOKENS];
	int32_t latest = -1;

	for (size_t i = 0; i < lead->contents.count; i++) {
		struct span content = strset_get(&lead->contents, i);
		bool is_alone = other->class != NULL && strset_find(&other->contents, content) < 0;

		*disputed |= is_alone && m->added.split_special;
		if (added_find(&m->added, content) == NULL) {
			*disputed |= other->class != NULL && is_disputed(lead, i, other, &latest);
			if (is_alone && !folder_is_bare(f))
				continue;
			if (added_put(&m->added, &m->vocab, content, lead->list[i].flags, err) < 0)
				return -1;
		}
		settle_flags(f, &lead->list[i], added_find(&m->added, content));
	}
	for (size_t i = 0; i < other->contents.count; i++) {
		const struct added_token *known =
		    added_find(&m->added, strset_get(&other->contents, i));

		*disputed |= known == NULL || (!known->special && m->added.split_special);
	}
	return 0;
}

/* The subword model of a tokenizer.json or a .model file keeps its own unknown token. */
static int
name_roles(const struct specials *lead, const struct specials *other, struct error *err)
{
	struct folder *f = lead->folder;
	struct model_builder *b = f->builder;
	bool has_unknown = f->source != FOLDER_VOCAB && f->source != FOLDER_VOCAB_JSON;

	for (enum role role = 0; role < ROLE_COUNT; role++) {
		const struct specials *s =
		    lead->roles[role] < 0 && other->class != NULL ? other : lead;

		if (s->roles[role] < 0)
			continue;

		struct span token = strset_get(&s->contents, (size_t)s->roles[role]);

		if (role == ROLE_UNK && has_unknown && b->roles[role].len > 0) {
			f->disputes[DISPUTE_TOKENS] |= f->classes.v5 != NULL &&
			    f->classes.v5->family != FAMILY_GENERIC &&
			    (!span_equal(token, buf_span(&b->roles[role])) ||
				(f->classes.v5->unknown_v5 != 0 &&
				    f->classes.v5->unknown_v5 !=
					vocab_find(&b->model.vocab, token)));
		} else if (s == lead || model_find(&b->model, token) >= 0) {
			b->roles[role].len = 0;
			buf_add(&b->roles[role], token);
		}
		if (buf_check(&b->roles[role], err) < 0)
			return -1;
	}
	/* The class has said which tokens are special, so BERT's are not assumed. */
	b->bare &= lead->class->family == FAMILY_GENERIC && f->source == FOLDER_VOCAB;
	return 0;
}

int
folder_apply_tokens(struct folder *f, struct error *err)
{
	bool reads_map =
	    json_type(folder_value(f, FOLDER_CONFIG, "added_tokens_decoder")) != JSON_OBJECT;
	struct specials versions[] = {
	    {f, f->classes.v4, false, reads_map}, {f, f->classes.v5, true, reads_map}};
	const struct specials *lead = &versions[f->classes.v4 == NULL],
			      *other = &versions[f->classes.v4 != NULL];
	const struct added *added = &f->builder->model.added;
	int rc = -1;

	if (list_specials(&versions[0], err) == 0 && list_specials(&versions[1], err) == 0 &&
	    add_numbered(lead, err) == 0 && add_specials(lead, other, err) == 0)
		rc = name_roles(lead, other, err);
	/* Version 4 has normalized the tokens before it changes the normalizer. */
	for (size_t i = 0; f->changes_normalizer && i < added->contents.count; i++)
		f->disputes[DISPUTE_TOKENS] |= added->tokens[i].normalized;
	for (size_t i = 0; i < COUNT_OF(versions); i++) {
		strset_free(&versions[i].contents);
		free(versions[i].list);
	}
	return rc;
}
