#include "load/folder.h"

#include <errno.h>

#include "base/file.h"
#include "load/textfile.h"

/* transformers writes 1e30 for a model without a limit. */
#define LIMIT_MAX 1000000000

const char *const folder_files[] = {"tokenizer.json", "vocab.txt", "vocab.json", "tokenizer.model",
    "spiece.model", "spm.model", "sentencepiece.bpe.model", "merges.txt", "tokenizer_config.json",
    "special_tokens_map.json", "added_tokens.json", "config.json", "sentence_bert_config.json"};

/* What an optional file is read into. */
struct storage {
	struct buf path, text;
};

enum folder_file
folder_find_model(const char *folder, struct buf *path)
{
	for (enum folder_file f = FOLDER_TOKENIZER; f < FOLDER_MERGES; f++)
		if (file_join(path, folder, folder_files[f]) != NULL && file_exists(path->data))
			return f;
	return FOLDER_FILE_COUNT;
}

/*
 * Python writes Infinity and NaN, which are not JSON.  Put numbers of their length in their place.
 */
static void
respell_infinities(struct buf *text)
{
	bool quoted = false;

	for (size_t at = 0; at < text->len; at += quoted && text->data[at] == '\\' ? 2 : 1) {
		struct span rest = span_from(buf_span(text), at);

		quoted ^= text->data[at] == '"';
		if (!quoted && span_starts(rest, span_of("Infinity")))
			memcpy(text->data + at, "1e999999", sizeof("Infinity") - 1);
		else if (!quoted && span_starts(rest, span_of("NaN")))
			memcpy(text->data + at, "0.0", sizeof("NaN") - 1);
	}
}

/* If the file is absent, its text is empty. */
static int
read_file(struct jsonfile *f, struct storage *s, const char *folder, enum folder_file which,
    struct error *err)
{
	f->text = span_of("");
	f->path = file_join(&s->path, folder, folder_files[which]);
	if (f->path == NULL)
		return error_memory(err);
	if (!file_exists(f->path))
		return 0;
	if (textfile_read_model(f->path, &s->text, &f->text, err) < 0)
		return -1;
	respell_infinities(&s->text);

	struct json j = json_open(f->text);

	if (json_type(json_value(&j)) != JSON_OBJECT && j.problem == NULL)
		return error_set(err, "%s: this is not a JSON object", f->path);
	return jsonfile_finish(f, &j, err);
}

static void
free_file(struct jsonfile *f, struct storage *s)
{
	buf_free(&f->scratch);
	buf_free(&s->path);
	buf_free(&s->text);
}

static int
refuse(struct jsonfile *f, struct span name, const char *reason, struct error *err)
{
	return jsonfile_error(f, name, err, "wptok cannot reproduce the tokenizer %.*s, %s",
	    SPAN_SHOWN(name), reason);
}

static bool
reads_bare_files(const struct tokenizer_class *class, const struct model_builder *b)
{
	enum class_family family = b->sentencepiece.len > 0 ? FAMILY_SENTENCEPIECE :
	    b->model.subword.kind == &subword_bpe           ? FAMILY_BYTE_LEVEL :
							      FAMILY_BERT;

	return class != NULL && class->template != NULL && class->family == family;
}

/* Set *class to the folder's, or to NULL if its tokenizer must speak for itself. */
static int
find_class(struct jsonfile *files, const struct tokenizer_class **class, struct error *err)
{
	static const char own_way[] = "which splits text in its own way";
	struct jsonfile *config = &files[FOLDER_CONFIG], *f = config;
	const struct model_builder *b = config->builder;
	struct span splitter = json_get(config->text, "word_tokenizer_type");
	struct span code = json_get(json_get(config->text, "auto_map"), "AutoTokenizer");

	if (json_type(splitter) == JSON_STRING && !json_is(splitter, "basic"))
		return refuse(config, splitter, own_way, err);
	if (!json_is_none(code))
		return refuse(config, code, "which is code of the model's own", err);
	if (json_is_none(json_get(f->text, "tokenizer_class")))
		f = &files[FOLDER_NETWORK];

	struct span name = json_get(f->text, "tokenizer_class");
	bool named = !json_is_none(name),
	     wordpiece = b->model.subword.kind == &subword_wordpiece && b->sentencepiece.len == 0;

	name = named ? name : json_get(f->text, "model_type");
	*class = named ? class_named(name) : class_of_model_type(name);
	if (*class != NULL && (*class)->family == FAMILY_FOREIGN)
		return refuse(f, name, own_way, err);
	if (b->bare && !reads_bare_files(*class, b)) {
		if (named || !wordpiece)
			return refuse(f, name.len > 0 ? name : span_of("of no class"),
			    b->sentencepiece.len > 0 ?
				"from a .model file alone; for the ids of the sentencepiece library, name that file" :
				*class != NULL || !named ? "without its tokenizer.json" :
							   own_way,
			    err);
		if (*class == NULL && name.len > 0)
			buf_printf(&config->builder->about.notes,
			    "%s: the model type %.*s is unknown, so its vocab.txt is read as BERT's; if it has a tokenizer.json, add that\n",
			    f->path, SPAN_SHOWN(name));
		*class = NULL;
	}
	if (*class == NULL && named && !wordpiece)
		return refuse(f, name,
		    "a class that it does not know; to use its tokenizer.json alone, name that file",
		    err);
	return 0;
}

static bool
states(const struct jsonfile *f, const char *key)
{
	return json_get(f->text, key).len > 0;
}

static int
apply_bert_keys(struct jsonfile *config, const struct tokenizer_class *class, struct error *err)
{
	struct model_builder *b = config->builder;
	struct recipe *r = &b->about.recipe;
	bool ideographs = r->ideographs != IDEOGRAPHS_NONE;

	if (jsonfile_flag(config, config->text, "do_lower_case", &r->lowercase, err) < 0 ||
	    jsonfile_flag(config, config->text, "tokenize_chinese_chars", &ideographs, err) < 0)
		return -1;
	b->case_known |= json_type(json_get(config->text, "do_lower_case")) == JSON_BOOLEAN;
	r->ideographs = ideographs ? IDEOGRAPHS_HF : IDEOGRAPHS_NONE;
	if (class != NULL)
		b->defaults = (struct class_defaults){!states(config, "do_lower_case"),
		    !states(config, "strip_accents"), !states(config, "tokenize_chinese_chars")};
	return recipe_read_accents(r, config->text, err) < 0 ?
	    jsonfile_locate(config, json_get(config->text, "strip_accents"), err) :
	    0;
}

static int
apply_byte_level_keys(struct jsonfile *config, struct error *err)
{
	struct model_builder *b = config->builder;
	bool prefixed = false,
	     trims = b->model.trimming != TRIM_NONE || (b->bare && b->trims_as_roberta);

	if (jsonfile_flag(config, config->text, "add_prefix_space", &prefixed, err) < 0 ||
	    jsonfile_flag(config, config->text, "trim_offsets", &trims, err) < 0)
		return -1;
	if (b->trims_as_roberta)
		b->model.trimming = trims ? TRIM_ALL : TRIM_NONE;
	(void)builder_set_prefix_space(b, prefixed); /* any other pre-tokenizer stays as it is */
	return 0;
}

static void
apply_limit(struct description *about, const struct jsonfile *f, const char *key)
{
	uint64_t limit;

	if (about->max_length == 0 && span_number(json_get(f->text, key), LIMIT_MAX, &limit))
		about->max_length = (size_t)limit;
}

/* The keys that every class reads. */
static int
apply_common_keys(struct jsonfile *files, struct error *err)
{
	static const char *const sides[] = {"right", "left"};
	struct jsonfile *config = &files[FOLDER_CONFIG], *sentences = &files[FOLDER_SENTENCES];
	struct model_builder *b = config->builder;
	struct span keys = config->text;

	apply_limit(&b->about, sentences, "max_seq_length");
	apply_limit(&b->about, config, "model_max_length");
	apply_limit(&b->about, config, "max_len");
	b->defaults.sentence_lowercase =
	    span_is(json_get(sentences->text, "do_lower_case"), "true");
	/* transformers 5 will not tidy what BPE decodes. */
	b->model.decoder.tidies_text = b->model.subword.kind != &subword_bpe &&
	    b->model.subword.kind != &subword_sentencepiece_bpe &&
	    span_is(json_get(keys, "clean_up_tokenization_spaces"), "true");
	if (jsonfile_either(config, keys, "padding_side", sides, &b->about.pad_left, err) < 0 ||
	    jsonfile_either(config, keys, "truncation_side", sides, &b->about.truncate_left, err) <
		0)
		return -1;
	return jsonfile_flag(
	    config, keys, "split_special_tokens", &b->model.added.split_special, err);
}

int
folder_apply_files(struct jsonfile files[FOLDER_FILE_COUNT], struct error *err)
{
	struct jsonfile *config = &files[FOLDER_CONFIG];
	struct model_builder *b = config->builder;
	const struct tokenizer_class *class = NULL;

	if (find_class(files, &class, err) < 0)
		return -1;
	if (class != NULL && b->bare && folder_apply_recipe(config, class, err) < 0)
		return -1;
	/* A tokenizer.json that states its padding has named the token too. */
	b->about.pad_left |=
	    class != NULL && class->pads_left && (b->bare || b->roles[ROLE_PAD].len == 0);
	if ((class == NULL || class->family == FAMILY_BERT) && b->about.own_normalizer.len == 0 &&
	    apply_bert_keys(config, class, err) < 0)
		return -1;
	if (class != NULL && class->family == FAMILY_BYTE_LEVEL &&
	    apply_byte_level_keys(config, err) < 0)
		return -1;
	if (apply_common_keys(files, err) < 0 || folder_apply_tokens(files, class, err) < 0)
		return -1;
	return folder_apply_framing(config, class, err);
}

int
folder_apply(struct model_builder *b, const char *folder, struct error *err)
{
	struct jsonfile files[FOLDER_FILE_COUNT] = {0};
	struct storage storage[FOLDER_FILE_COUNT] = {0};
	int rc = 0;

	for (enum folder_file f = FOLDER_CONFIG; f < FOLDER_FILE_COUNT && rc == 0; f++) {
		files[f].builder = b;
		rc = read_file(&files[f], &storage[f], folder, f, err);
		/* A tokenizer can do without these, unlike the network. */
		if (rc < 0 && f >= FOLDER_NETWORK && errno != ENOMEM) {
			buf_printf(&b->about.notes, "%s; it is ignored\n", err->text);
			files[f].text = span_of("");
			rc = 0;
		}
	}
	if (rc == 0)
		rc = folder_apply_files(files, err);
	for (enum folder_file f = FOLDER_CONFIG; f < FOLDER_FILE_COUNT; f++)
		free_file(&files[f], &storage[f]);
	return rc;
}

bool
folder_disputes_case(const char *file, bool lowercase)
{
	struct jsonfile config = {0};
	struct storage storage = {0};
	struct buf folder = {0};
	struct error ignored; /* the user did not ask for this file */
	bool stated = lowercase;

	buf_add(&folder, (struct span){file, file_folder_length(file)});
	buf_add_char(&folder, '.');
	if (buf_string(&folder) != NULL &&
	    read_file(&config, &storage, folder.data, FOLDER_CONFIG, &ignored) == 0)
		(void)jsonfile_flag(&config, config.text, "do_lower_case", &stated, &ignored);
	free_file(&config, &storage);
	buf_free(&folder);
	return stated != lowercase;
}
