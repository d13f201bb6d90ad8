#include "load/folder.h"

#include <stdlib.h>

#include "base/file.h"
#include "load/jsonfile.h"
#include "load/textfile.h"

const char *const folder_files[] = {"tokenizer.json", "vocab.txt", "tokenizer_config.json",
    "special_tokens_map.json", "added_tokens.json"};

/* One of the optional files.  If it is absent, its text is empty. */
struct side_file {
	struct jsonfile json;
	struct buf path, store;
};

struct listed_token {
	uint64_t id;
	struct span token;
};

bool
folder_find_model(const char *folder, struct buf *path)
{
	for (enum folder_file f = FOLDER_TOKENIZER; f <= FOLDER_VOCAB; f++)
		if (file_join(path, folder, folder_files[f]) != NULL && file_exists(path->data))
			return true;
	return false;
}

static int
side_read(struct side_file *s, const char *folder, enum folder_file which, struct error *err)
{
	s->json.text = span_of("");
	s->json.path = file_join(&s->path, folder, folder_files[which]);
	if (s->json.path == NULL)
		return error_memory(err);
	if (!file_exists(s->json.path))
		return 0;
	if (textfile_read_model(s->json.path, &s->store, &s->json.text, err) < 0)
		return -1;

	struct json j = json_open(s->json.text);

	if (json_type(json_value(&j)) != JSON_OBJECT && j.problem == NULL)
		return error_set(err, "%s: this is not a JSON object", s->json.path);
	return jsonfile_finish(&s->json, &j, err);
}

static void
side_free(struct side_file *s)
{
	buf_free(&s->json.scratch);
	buf_free(&s->path);
	buf_free(&s->store);
}

/* With a bare vocabulary, the class is all that says how text is split. */
static int
check_class(struct jsonfile *config, struct error *err)
{
	static const char *const like_bert[] = {"Bert", "ConvBert", "DistilBert",
	    "DPRContextEncoder", "DPRQuestionEncoder", "DPRReader", "Electra", "Ernie", "LayoutLM",
	    "Lxmert", "MobileBert", "MPNet", "Realm", "RetriBert", "SqueezeBert"};
	struct span class = json_get(config->text, "tokenizer_class");
	struct span splitter = json_get(config->text, "word_tokenizer_type");

	if (json_type(splitter) == JSON_STRING && !json_is(splitter, "basic"))
		class = splitter;
	if (json_type(class) != JSON_STRING)
		return 0;
	for (size_t i = 0; i < COUNT_OF(like_bert); i++) {
		struct span name = span_from(class, 1);

		if (!span_skip(&name, like_bert[i]) || !span_skip(&name, "Tokenizer"))
			continue;
		if (strcmp(like_bert[i], "MPNet") == 0)
			config->builder->template = "[CLS] A [SEP] [SEP] B [SEP]";
		return 0;
	}
	return jsonfile_error(config, class, err,
	    "wptok cannot reproduce the tokenizer %.*s, which splits text in its own way",
	    SPAN_SHOWN(class));
}

static int
apply_settings(struct jsonfile *config, struct error *err)
{
	struct model_builder *b = config->builder;
	struct recipe *r = &b->recipe;
	bool ideographs = r->ideographs != IDEOGRAPHS_NONE;

	if ((b->bare && check_class(config, err) < 0) ||
	    jsonfile_flag(config, config->text, "do_lower_case", &r->lowercase, err) < 0 ||
	    jsonfile_flag(config, config->text, "tokenize_chinese_chars", &ideographs, err) < 0 ||
	    jsonfile_flag(config, config->text, "split_special_tokens",
		&b->model.added.split_special, err) < 0)
		return -1;
	b->case_known |= json_type(json_get(config->text, "do_lower_case")) == JSON_BOOLEAN;
	r->ideographs = ideographs ? IDEOGRAPHS_HF : IDEOGRAPHS_NONE;
	return jsonfile_accents(config, config->text, err);
}

static int
by_id(const void *a, const void *b)
{
	const struct listed_token *x = a, *y = b;

	return x->id != y->id ? (x->id < y->id ? -1 : 1) : span_compare(x->token, y->token);
}

static int
add_listed(struct jsonfile *f, const struct listed_token *list, size_t count, struct error *err)
{
	struct model *m = &f->builder->model;

	for (size_t i = 0; i < count; i++) {
		struct added_token flags = {.normalized = true};
		struct span content;

		if (jsonfile_token(f, list[i].token, &content, &flags, err) < 0 ||
		    (added_find(&m->added, content) == NULL &&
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
		rc = add_listed(f, list, count, err);
	}
	free(list);
	return rc;
}

/* Make a token special, if the model has it.  A role of ROLE_COUNT is none. */
static int
make_special(
    struct jsonfile *f, struct span value, enum role role, bool has_flags, struct error *err)
{
	struct model *m = &f->builder->model;
	struct added_token flags = {.special = true};
	struct span content;

	if (json_is_none(value))
		return 0;
	if (jsonfile_token(f, value, &content, &flags, err) < 0)
		return -1;
	if (role != ROLE_COUNT)
		builder_name_role(f->builder, role, content);

	struct added_token *known = added_find(&m->added, content);

	flags.special = true;
	if (known != NULL && has_flags)
		known->special = true;
	else if (model_find(m, content) >= 0)
		return added_put(&m->added, &m->vocab, content, flags, err);
	return 0;
}

static int
apply_specials(struct jsonfile *f, bool has_flags, struct error *err)
{
	static const char *const keys[] = {"unk_token", "cls_token", "sep_token", "pad_token",
	    "mask_token", "bos_token", "eos_token"};
	static const char *const lists[] = {"additional_special_tokens", "extra_special_tokens"};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (make_special(f, json_get(f->text, keys[i]), (enum role)min_size(i, ROLE_COUNT),
			has_flags, err) < 0)
			return -1;
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		struct json j = json_open(json_get(f->text, lists[i]));

		if (!json_enter(&j, JSON_ARRAY))
			continue;
		while (json_element(&j))
			if (make_special(f, json_value(&j), ROLE_COUNT, has_flags, err) < 0)
				return -1;
	}
	return 0;
}

int
folder_apply_files(
    struct jsonfile *config, struct jsonfile *specials, struct jsonfile *added, struct error *err)
{
	struct span described = json_get(config->text, "added_tokens_decoder");
	bool modern = json_type(described) == JSON_OBJECT;
	bool has_flags = modern || !config->builder->bare;

	if (apply_settings(config, err) < 0 || add_tokens(config, described, true, err) < 0 ||
	    add_tokens(added, added->text, false, err) < 0)
		return -1;
	/* As in transformers, the map has the last word only in older folders. */
	if (apply_specials(modern ? specials : config, has_flags, err) < 0)
		return -1;
	return apply_specials(modern ? config : specials, has_flags, err);
}

int
folder_apply(struct model_builder *b, const char *folder, struct error *err)
{
	struct side_file config = {.json.builder = b}, specials = config, added = config;
	int rc = -1;

	if (side_read(&config, folder, FOLDER_CONFIG, err) == 0 &&
	    side_read(&specials, folder, FOLDER_SPECIALS, err) == 0 &&
	    (!b->bare || side_read(&added, folder, FOLDER_ADDED, err) == 0))
		rc = folder_apply_files(&config.json, &specials.json, &added.json, err);
	side_free(&config);
	side_free(&specials);
	side_free(&added);
	return rc;
}

bool
folder_disputes_case(const char *file, bool lowercase)
{
	struct side_file config = {0};
	struct buf folder = {0};
	struct error ignored; /* the user did not ask for this file */
	bool stated = lowercase;

	buf_add(&folder, (struct span){file, file_folder_length(file)});
	buf_add_char(&folder, '.');
	if (buf_string(&folder) != NULL &&
	    side_read(&config, folder.data, FOLDER_CONFIG, &ignored) == 0)
		(void)jsonfile_flag(
		    &config.json, config.json.text, "do_lower_case", &stated, &ignored);
	side_free(&config);
	buf_free(&folder);
	return stated != lowercase;
}
