#include "load/folder.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/python.h"
#include "load/load.h"
#include "load/textfile.h"

/* transformers writes 1e30 for a model without a limit. */
#define LIMIT_MAX 1000000000

#define EXTRA_IDS_MAX 10000

const char *const folder_files[] = {"tokenizer.json", "vocab.txt", "vocab.json", "tokenizer.model",
    "spiece.model", "spm.model", "sentencepiece.bpe.model", "merges.txt", "chat_template.jinja",
    "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "config.json",
    "sentence_bert_config.json"};

static enum folder_file
find_among(const char *folder, enum folder_file first, enum folder_file end, struct buf *path)
{
	for (enum folder_file f = first; f < end; f++)
		if (file_join(path, folder, folder_files[f]) != NULL && file_exists(path->data))
			return f;
	return FOLDER_FILE_COUNT;
}

enum folder_file
folder_find_model(const char *folder, struct buf *path)
{
	return find_among(folder, FOLDER_TOKENIZER, FOLDER_MERGES, path);
}

static bool
is_json(struct span text, struct json *j)
{
	*j = json_open(text);
	json_value(j);
	return json_finish(j);
}

static int
check_object(struct jsonfile *file, struct buf *store, struct error *err)
{
	struct buf respelled = {0};
	struct json j;

	/* Python writes Infinity and NaN, which are not JSON. */
	if (!is_json(file->text, &j)) {
		python_respell_numbers(&respelled, file->text);
		buf_swap(&respelled, store);
		buf_free(&respelled);
		file->text = buf_span(store);
		if (buf_check(store, err) < 0)
			return -1;
		if (!is_json(file->text, &j))
			return jsonfile_finish(file, &j, err);
	}
	return json_type(span_trim(file->text)) == JSON_OBJECT ?
	    0 :
	    error_set(err, "%s: this is not a JSON object", file->path);
}

int
folder_read(struct folder *f, struct error *err)
{
	for (enum folder_file i = FOLDER_CHAT_TEMPLATE; i < FOLDER_FILE_COUNT; i++) {
		struct jsonfile *file = &f->files[i];

		*file = (struct jsonfile){
		    f->builder, file_join(&f->paths[i], f->path, folder_files[i]), span_of("")};
		if (file->path == NULL)
			return error_memory(err);
		if (file_exists(file->path) &&
		    (textfile_read_model(file->path, &f->texts[i], &file->text, err) < 0 ||
			(i >= FOLDER_CONFIG && check_object(file, &f->texts[i], err) < 0)))
			return -1;
	}
	return 0;
}

bool
folder_has_config(const struct folder *f)
{
	return f->files[FOLDER_CONFIG].text.len > 0 || f->files[FOLDER_NETWORK].text.len > 0;
}

static struct span
model_type(const struct folder *f)
{
	struct span type = folder_value(f, FOLDER_NETWORK, "model_type");

	return json_is(type, "encoder-decoder") ?
	    json_get(folder_value(f, FOLDER_NETWORK, "encoder"), "model_type") :
	    type;
}

/* The file that says what the tokenizer is: its own config if that names a class. */
static enum folder_file
naming_file(const struct folder *f)
{
	return json_is_none(folder_value(f, FOLDER_CONFIG, "tokenizer_class")) ? FOLDER_NETWORK :
										 FOLDER_CONFIG;
}

/* The class's name, else the model type, as JSON; or absent. */
static struct span
tokenizer_name(const struct folder *f)
{
	struct span name = folder_value(f, naming_file(f), "tokenizer_class");

	return json_is_none(name) ? model_type(f) : name;
}

static int
refuse(const struct folder *f, enum folder_file file, struct span name, const char *reason,
    struct error *err)
{
	struct buf path = {0};

	error_format(
	    err, false, "wptok cannot reproduce the tokenizer %.*s, %s", SPAN_SHOWN(name), reason);

	enum folder_file model = folder_find_model(f->path, &path);

	if (model == FOLDER_TOKENIZER)
		error_append(err, "; for the ids of its tokenizer.json alone, name that file");
	else if (model >= FOLDER_SENTENCEPIECE && model < FOLDER_MERGES)
		error_append(err, "; for the ids of the sentencepiece library, name that file");
	buf_free(&path);
	return jsonfile_locate(&f->files[file], name, err);
}

static int
refuse_own_code(const struct folder *f, enum folder_file file, struct error *err)
{
	struct span map = folder_value(f, file, "auto_map");
	struct span code = json_type(map) == JSON_ARRAY ? map : json_get(map, "AutoTokenizer");

	return json_is_none(code) ? 0 :
				    refuse(f, file, code, "which is code of the model's own", err);
}

static bool
is_foreign(const struct tokenizer_class *class)
{
	return class != NULL && class->family == FAMILY_FOREIGN;
}

int
folder_find_classes(struct folder *f, struct error *err)
{
	static const char own_way[] = "which splits or frames text in its own way";
	struct span splitter = folder_value(f, FOLDER_CONFIG, "word_tokenizer_type");
	enum folder_file file = naming_file(f);

	if (json_type(splitter) == JSON_STRING && !json_is(splitter, "basic"))
		return refuse(f, FOLDER_CONFIG, splitter, own_way, err);
	if (refuse_own_code(f, FOLDER_CONFIG, err) < 0 || refuse_own_code(f, file, err) < 0)
		return -1;
	f->classes = classes_of(folder_value(f, file, "tokenizer_class"), model_type(f));
	if (classes_lead(f->classes) == NULL)
		return refuse(f, file, tokenizer_name(f), "a class that it does not know", err);
	if (is_foreign(f->classes.v4) || is_foreign(f->classes.v5))
		return refuse(f, file, tokenizer_name(f), own_way, err);
	/* Version 4 fails on the list that version 5 saves. */
	if (json_type(folder_value(f, FOLDER_CONFIG, "extra_special_tokens")) == JSON_ARRAY &&
	    json_index(folder_value(f, FOLDER_CONFIG, "extra_special_tokens"), 0).len > 0 &&
	    f->classes.v5->family != FAMILY_GENERIC)
		f->classes.v4 = NULL;
	return 0;
}

static enum class_family
family_of(enum folder_file file)
{
	return file == FOLDER_VOCAB   ? FAMILY_BERT :
	    file == FOLDER_VOCAB_JSON ? FAMILY_BYTE_LEVEL :
					FAMILY_SENTENCEPIECE;
}

int
folder_choose_source(struct folder *f, struct error *err)
{
	struct buf *path = &f->builder->about.source;
	enum folder_file first = folder_find_model(f->path, path);

	f->source = first;
	while (folder_is_bare(f) && f->source < FOLDER_MERGES &&
	    family_of(f->source) != classes_lead(f->classes)->family)
		f->source = find_among(f->path, f->source + 1, FOLDER_MERGES, path);
	if (f->source == FOLDER_FILE_COUNT)
		f->source = folder_find_model(f->path, path);
	if (buf_check(path, err) < 0)
		return -1;
	return first == FOLDER_FILE_COUNT ?
	    error_set(err, "%s: the folder has " LOAD_NO_MODEL, f->path) :
	    0;
}

int
folder_check_source(struct folder *f, bool is_named, struct error *err)
{
	const struct tokenizer_class *lead = classes_lead(f->classes);
	struct span name = tokenizer_name(f);
	bool is_listed = f->source == FOLDER_VOCAB;

	if (!folder_is_bare(f) || !folder_has_config(f) ||
	    (is_listed && lead->family == FAMILY_GENERIC && (is_named || json_is_none(name))))
		return 0;
	if (json_is_none(name))
		return error_set(err,
		    "%s: no config has a tokenizer_class or a model_type, to say how %s is read; add one",
		    f->path, folder_files[f->source]);
	if (lead->family != family_of(f->source))
		return refuse(f, naming_file(f), name,
		    f->source >= FOLDER_SENTENCEPIECE ?
			"from a .model file alone" :
			is_listed ?
			"from a vocab.txt; to read that as BERT's, copy it to another folder" :
			"from a vocab.json",
		    err);
	if (f->classes.v5->family != lead->family && f->source < FOLDER_SENTENCEPIECE)
		f->classes.v5 = NULL;
	return 0;
}

int
folder_extra_ids(
    const struct folder *f, const struct tokenizer_class *class, uint64_t *count, struct error *err)
{
	struct span stated = folder_value(f, FOLDER_CONFIG, "extra_ids");

	*count = class->extra_ids;
	return *count == 0 || stated.len == 0 ? 0 :
						jsonfile_number(&f->files[FOLDER_CONFIG], stated,
						    "extra_ids", EXTRA_IDS_MAX, count, err);
}

static void
apply_limit(struct description *about, struct span value)
{
	uint64_t limit;

	if (about->max_length == 0 && span_number(value, LIMIT_MAX, &limit))
		about->max_length = (size_t)limit;
}

static int
apply_sides(struct folder *f, struct error *err)
{
	static const char *const sides[] = {"right", "left"};
	const struct jsonfile *config = &f->files[FOLDER_CONFIG];
	struct description *about = &f->builder->about;
	struct classes c = f->classes;

	/* A tokenizer.json that states its padding has named the token too. */
	if (folder_is_bare(f) || f->builder->roles[ROLE_PAD].len == 0) {
		about->pad_left = classes_lead(c)->pads_left;
		about->pad_side_is_disputed = c.v5 != NULL && c.v5->pads_left != about->pad_left &&
		    json_is_none(json_get(config->text, "padding_side"));
	}
	if (jsonfile_either(config, config->text, "padding_side", sides, &about->pad_left, err) < 0)
		return -1;
	return jsonfile_either(
	    config, config->text, "truncation_side", sides, &about->truncate_left, err);
}

/* A chat template may use any of them.  Each is a string, or an object with one as `content`. */
static int
list_named_tokens(const struct folder *f, struct buf *out, struct error *err)
{
	struct json j = json_open(f->files[FOLDER_CONFIG].text);
	struct span key;

	if (j.text.len == 0 || !json_enter(&j, JSON_OBJECT))
		return 0;
	while (json_member(&j, &key)) {
		struct span value = json_value(&j);

		if (!span_ends(json_unquoted(key), "_token"))
			continue;
		if (json_type(value) == JSON_OBJECT)
			value = json_get(value, "content");
		if (json_type(value) == JSON_STRING)
			buf_printf(out, "%c%.*s:%.*s", out->len > 0 ? ',' : '{', (int)key.len,
			    key.data, (int)value.len, value.data);
	}
	if (out->len > 0)
		buf_add_char(out, '}');
	return buf_check(out, err);
}

/* The keys that every class reads. */
static int
apply_common_keys(struct folder *f, struct error *err)
{
	struct model_builder *b = f->builder;
	struct span template = f->files[FOLDER_CHAT_TEMPLATE].text;

	apply_limit(&b->about, folder_value(f, FOLDER_SENTENCES, "max_seq_length"));
	apply_limit(&b->about, folder_value(f, FOLDER_CONFIG, "model_max_length"));
	apply_limit(&b->about, folder_value(f, FOLDER_CONFIG, "max_len"));
	/* transformers 5 will not tidy what BPE decodes. */
	b->model.decoder.tidies_text = !b->model.subword.kind->has_merges &&
	    span_is(folder_value(f, FOLDER_CONFIG, "clean_up_tokenization_spaces"), "true");
	if (template.len > 0)
		escape_json(&b->about.chat_template, template);
	else
		buf_add(&b->about.chat_template, folder_value(f, FOLDER_CONFIG, "chat_template"));
	if (buf_check(&b->about.chat_template, err) < 0 ||
	    list_named_tokens(f, &b->about.named_tokens, err) < 0 || apply_sides(f, err) < 0)
		return -1;
	return folder_flag(f, "split_special_tokens", &b->model.added.split_special, err);
}

static void
note_disputes(const struct folder *f)
{
	static const char *const subjects[] = {[DISPUTE_STEPS] = "how it splits some texts",
	    [DISPUTE_TEMPLATE] = "its template",
	    [DISPUTE_TOKENS] = "its special tokens"};
	struct buf *notes = &f->builder->about.notes;
	size_t count = 0;

	for (enum dispute d = 0; d < DISPUTE_COUNT; d++)
		if (f->disputes[d] && count++ == 0)
			buf_printf(
			    notes, "%s: transformers 4 and 5 differ on %s", f->path, subjects[d]);
		else if (f->disputes[d])
			buf_printf(notes, " and %s", subjects[d]);
	if (count > 0)
		buf_printf(notes, "; wptok follows %s%s\n", folder_files[f->source],
		    f->changes_normalizer ? ", with the normalizer that its class sets" : "");
}

int
folder_apply(struct folder *f, struct error *err)
{
	struct model_builder *b = f->builder;

	/* Many folders of byte-level models name Llama's class, and version 5 sees through that. */
	if (f->classes.v5 != NULL && f->classes.v5->has_legacy &&
	    steps_find(&b->model.pretokenizer, "ByteLevel") != NULL)
		f->classes.v5 = class_named(span_of("PreTrained"));
	if (apply_common_keys(f, err) < 0 || folder_apply_steps(f, err) < 0 ||
	    folder_apply_tokens(f, err) < 0 || folder_apply_template(f, err) < 0)
		return -1;
	note_disputes(f);
	return 0;
}

void
folder_free(struct folder *f)
{
	for (enum folder_file i = 0; i < FOLDER_FILE_COUNT; i++) {
		buf_free(&f->files[i].scratch);
		buf_free(&f->paths[i]);
		buf_free(&f->texts[i]);
	}
	buf_free(&f->charsmap);
}
