/*
 * A model as a folder.  Its class is the generic one, which takes the
 * tokenizer.json as it is, whatever config.json lies beside it.
 */
#include "base/escape.h"
#include "base/file.h"
#include "base/staging.h"
#include "load/folder.h"
#include "load/textfile.h"
#include "output/export.h"
#include "output/export_stages.h"

enum { TOKENIZER, CONFIG, VOCAB, FILE_COUNT };

static void
add_role(const struct loaded_model *l, enum role role, struct buf *out)
{
	const struct model *m = &l->model;
	const struct template *t = &m->templates[0];
	const struct template_slot *slot = &t->slots[role == ROLE_CLS ? 0 : t->count - 1];
	struct span token = buf_span(&l->roles[role]);

	/* A lone tokenizer.json names none of these, but its template and tokens show them. */
	if (model_find(m, token) < 0 && (role == ROLE_CLS || role == ROLE_SEP) && slot->text < 0)
		token = vocab_token(&m->vocab, slot->id);
	if (model_find(m, token) < 0 && role == ROLE_MASK)
		token = span_of("<mask>");

	const struct added_token *added = added_find(&m->added, token);

	/* transformers would make any other token special, and so change the ids. */
	if (added == NULL || !added->special)
		return;
	buf_printf(out, "  \"%s\": ", role_key(role));
	escape_json(out, token);
	buf_add_string(out, ",\n");
}

static void
add_config(const struct loaded_model *l, struct buf *out)
{
	const struct model *m = &l->model;
	const struct template *pair = &m->templates[1];

	buf_add_string(out,
	    "{\n  \"tokenizer_class\": \"PreTrainedTokenizerFast\",\n  \"added_tokens_decoder\": {},\n");
	for (enum role role = 0; role < ROLE_COUNT; role++)
		add_role(l, role, out);
	if (l->about.own_normalizer.len == 0)
		buf_printf(out, "  \"do_lower_case\": %s,\n  \"strip_accents\": %s,\n",
		    export_boolean(l->about.recipe.lowercase),
		    export_boolean(recipe_strips_accents(&l->about.recipe)));
	if (m->pretokenizer.steps[0].mark == ' ')
		buf_add_string(out, "  \"add_prefix_space\": true,\n");
	if (l->about.max_length > 0)
		buf_printf(out, "  \"model_max_length\": %zu,\n", l->about.max_length);
	buf_printf(out,
	    "  \"model_input_names\": [\"input_ids\", %s\"attention_mask\"],\n"
	    "  \"padding_side\": \"%s\",\n  \"truncation_side\": \"%s\",\n"
	    "  \"split_special_tokens\": %s,\n  \"clean_up_tokenization_spaces\": %s\n}\n",
	    pair->slots[pair->count - 1].segment > 0 ? "\"token_type_ids\", " : "",
	    l->about.pad_left ? "left" : "right", l->about.truncate_left ? "left" : "right",
	    export_boolean(m->added.split_special), export_boolean(m->decoder.tidies_text));
}

void
export_list(const struct vocab *v, size_t first_id, struct buf *out)
{
	for (size_t id = vocab_has(v, 0) ? 0 : first_id; id < v->id_limit; id++) {
		if (vocab_has(v, id))
			escape_breaks(out, vocab_token(v, (int32_t)id));
		buf_add_char(out, '\n');
	}
}

static int
install(struct staging *s, const struct buf contents[FILE_COUNT], struct error *err)
{
	struct stat st;

	for (size_t i = 0; i < s->count; i++) {
		if (stat(s->final[i].data, &st) == 0 &&
		    (!S_ISREG(st.st_mode) || textfile_was_read(&st)))
			return error_usage(err, "%s: %s; choose another folder with -o",
			    s->final[i].data,
			    S_ISREG(st.st_mode) ? "this run reads that file" :
						  "that is not a file");
		if (file_create(s->staged[i].data, &contents[i], err) < 0)
			return -1;
	}
	return staging_install(s, false, err);
}

int
export_folder(const struct loaded_model *l, const char *folder, struct error *err)
{
	const char *names[] = {folder_files[FOLDER_TOKENIZER], folder_files[FOLDER_CONFIG],
	    folder_files[FOLDER_VOCAB]};
	bool has_list = l->model.subword.kind == SUBWORD_WORDPIECE;
	struct buf contents[FILE_COUNT] = {0};
	struct loaded_model stated = *l;
	struct staging staging = {0};

	/* The tokenizer_config.json states these two. */
	stated.model.pad_id = -1;
	stated.model.added.split_special = false;
	add_config(l, &contents[CONFIG]);
	if (has_list)
		export_list(&l->model.vocab, 0, &contents[VOCAB]);

	int rc = export_model(&stated, &contents[TOKENIZER], err);

	if (rc == 0)
		rc = staging_begin(&staging, folder, names, has_list ? FILE_COUNT : VOCAB, err);
	if (rc == 0)
		rc = install(&staging, contents, err);
	staging_end(&staging);
	for (size_t i = 0; i < FILE_COUNT; i++)
		buf_free(&contents[i]);
	return rc;
}
