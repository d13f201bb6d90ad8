/*
 * A model as a folder.  Its class is the generic one, which takes the
 * tokenizer.json as it is, whatever config.json lies beside it.
 */
#include "base/escape.h"
#include "base/json.h"
#include "load/folder.h"
#include "output/export.h"

enum { TOKENIZER, CONFIG, VOCAB };

static void
add_role(const struct loaded_model *l, enum role role, struct buf *out)
{
	const struct model *m = &l->model;
	const struct template *t = &m->templates[0];
	const struct template_slot *slot = &t->slots[role == ROLE_CLS ? 0 : t->count - 1];
	struct span token = buf_span(&l->roles[role]);

	/* A lone tokenizer.json names none of these, but its template and tokens show them. */
	if (model_find(m, token) < 0 && (role == ROLE_CLS || role == ROLE_SEP) && slot->text < 0)
		token = added_original(&m->added, &m->vocab, slot->id);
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

/* A chat template may use any key that ends in _token, and not only those of the roles. */
static void
add_other_names(const struct loaded_model *l, struct buf *out)
{
	struct json j = json_open(buf_span(&l->about.named_tokens));
	struct buf store = {0};
	struct span key;

	if (j.text.len == 0 || !json_enter(&j, JSON_OBJECT))
		return;
	while (json_member(&j, &key)) {
		struct span value = json_value(&j);
		const struct added_token *added =
		    added_find(&l->model.added, json_text(value, &store, &(bool){0}));
		bool is_wanted = added != NULL && added->special;

		for (enum role role = 0; role < ROLE_COUNT; role++)
			is_wanted &= !json_is(key, role_key(role));
		if (is_wanted)
			buf_printf(out, "  %.*s: %.*s,\n", (int)key.len, key.data, (int)value.len,
			    value.data);
	}
	out->failed |= store.failed;
	buf_free(&store);
}

/* A language model's pairs have a second segment too, but its network takes no such input. */
static bool
takes_segments(const struct model *m)
{
	const struct template_slot *last = &m->templates[1].slots[m->templates[1].count - 1];

	return last->segment > 0 && (last->text < 0 || m->subword.kind == &subword_wordpiece);
}

static void
add_config(const struct loaded_model *l, struct buf *out)
{
	const struct model *m = &l->model;

	buf_add_string(out,
	    "{\n  \"tokenizer_class\": \"PreTrainedTokenizerFast\",\n  \"added_tokens_decoder\": {},\n");
	for (enum role role = 0; role < ROLE_COUNT; role++)
		add_role(l, role, out);
	add_other_names(l, out);
	if (l->about.own_normalizer.len == 0)
		buf_printf(out, "  \"do_lower_case\": %s,\n  \"strip_accents\": %s,\n",
		    json_boolean(l->about.recipe.lowercase),
		    json_boolean(recipe_strips_accents(&l->about.recipe)));
	if (m->pretokenizer.count > 0 && step_is(m->pretokenizer.list, "ByteLevel") &&
	    m->pretokenizer.list[0].prefixed)
		buf_add_string(out, "  \"add_prefix_space\": true,\n");
	if (l->about.chat_template.len > 0) {
		buf_add_string(out, "  \"chat_template\": ");
		buf_add(out, buf_span(&l->about.chat_template));
		buf_add_string(out, ",\n");
	}
	if (l->about.max_length > 0)
		buf_printf(out, "  \"model_max_length\": %zu,\n", l->about.max_length);
	buf_printf(out,
	    "  \"model_input_names\": [\"input_ids\", %s\"attention_mask\"],\n"
	    "  \"padding_side\": \"%s\",\n  \"truncation_side\": \"%s\",\n"
	    "  \"split_special_tokens\": %s,\n  \"clean_up_tokenization_spaces\": %s\n}\n",
	    takes_segments(m) ? "\"token_type_ids\", " : "", l->about.pad_left ? "left" : "right",
	    l->about.truncate_left ? "left" : "right", json_boolean(m->added.split_special),
	    json_boolean(m->decoder.tidies_text));
}

void
export_list(const struct model *m, size_t first_id, bool as_file, struct buf *out)
{
	const struct vocab *v = &m->vocab;

	for (size_t id = vocab_has(v, 0) ? 0 : first_id; id < v->id_limit; id++) {
		if (vocab_has(v, id))
			escape_breaks(out,
			    as_file ? added_original(&m->added, v, (int32_t)id) :
				      vocab_token(v, (int32_t)id));
		buf_add_char(out, '\n');
	}
}

size_t
export_folder_names(const struct model *m, const char *names[EXPORT_FILES_MAX])
{
	names[TOKENIZER] = folder_files[FOLDER_TOKENIZER];
	names[CONFIG] = folder_files[FOLDER_CONFIG];
	names[VOCAB] = folder_files[FOLDER_VOCAB];
	return m->subword.kind == &subword_wordpiece ? VOCAB + 1 : VOCAB;
}

int
export_folder(
    const struct loaded_model *l, struct buf contents[EXPORT_FILES_MAX], struct error *err)
{
	struct loaded_model stated = *l;

	/* The tokenizer_config.json states these. */
	stated.model.pad_id = -1;
	stated.model.added.split_special = stated.about.truncate_left = false;
	add_config(l, &contents[CONFIG]);
	if (l->model.subword.kind == &subword_wordpiece)
		export_list(&l->model, 0, true, &contents[VOCAB]);
	return export_model(&stated, &contents[TOKENIZER], err);
}
