/* The post-processor of a tokenizer.json: its templates, and whether it trims offsets. */
#include "load/components.h"

#define SEGMENT_MAX 65535

static int
add_special(
    struct jsonfile *f, struct template *t, struct span id, int32_t segment, struct error *err)
{
	uint64_t number;

	if (jsonfile_number(f, id, "a special token's id", VOCAB_ID_MAX, &number, err) < 0)
		return -1;
	if (template_add(t, (struct template_slot){(int32_t)number, -1, segment}, err) < 0)
		return jsonfile_locate(f, id, err);
	return 0;
}

/* Fill a template from a pattern: c and s are the tokens, | starts segment 1. */
static int
read_pattern(struct jsonfile *f, struct span processor, const char *pattern, struct template *t,
    struct error *err)
{
	int32_t segment = 0;
	int rc = 0;

	for (const char *p = pattern; *p != '\0' && rc == 0; p++)
		if (*p == '|')
			segment = 1;
		else if (*p == 'A' || *p == 'B')
			rc = template_add(t, (struct template_slot){0, *p - 'A', segment}, err);
		else
			rc = add_special(f, t,
			    json_index(json_get(processor, *p == 'c' ? "cls" : "sep"), 1), segment,
			    err);
	return rc;
}

static int
read_patterns(struct jsonfile *f, struct span processor, const char *single, const char *pair,
    struct error *err)
{
	struct template *templates = f->builder->model.templates;

	if (read_pattern(f, processor, single, &templates[0], err) < 0)
		return -1;
	return read_pattern(f, processor, pair, &templates[1], err);
}

/* The list of ids that a template's name stands for, or absent. */
static struct span
special_ids(struct span processor, struct span name)
{
	struct json j = json_open(json_get(processor, "special_tokens"));
	struct span key;

	if (json_enter(&j, JSON_OBJECT))
		while (json_member(&j, &key)) {
			struct span special = json_value(&j);

			if (span_equal(key, name))
				return json_get(special, "ids");
		}
	return (struct span){"", 0};
}

static int
read_piece(struct jsonfile *f, struct span processor, struct span piece, struct template *t,
    struct error *err)
{
	struct span text = json_get(piece, "Sequence");
	struct span body = text.len > 0 ? text : json_get(piece, "SpecialToken");
	struct span name = json_get(body, "id"), ids = special_ids(processor, name), id;
	uint64_t segment = 0;

	/* Format 2.0 has {"seq": "A"} and {"ids": [0]}, and may leave out a type_id of 0. */
	if (body.len == 0) {
		text = name = json_get(piece, "seq");
		ids = json_get(piece, "ids");
	}
	id = json_get(body.len > 0 ? body : piece, "type_id");
	if ((body.len > 0 || id.len > 0) &&
	    jsonfile_number(f, id, "type_id", SEGMENT_MAX, &segment, err) < 0)
		return -1;
	if (text.len > 0 && (json_is(name, "A") || json_is(name, "B"))) {
		struct template_slot slot = {0, json_is(name, "B"), (int32_t)segment};

		return template_add(t, slot, err) < 0 ? jsonfile_locate(f, piece, err) : 0;
	}
	if (json_type(ids) != JSON_ARRAY)
		return jsonfile_error(
		    f, piece, err, "the template's %.*s has no ids", SPAN_SHOWN(name));
	for (uint64_t i = 0; (id = json_index(ids, i)).len > 0; i++)
		if (add_special(f, t, id, (int32_t)segment, err) < 0)
			return -1;
	return 0;
}

static int
read_template(struct jsonfile *f, struct span processor, size_t texts, struct error *err)
{
	struct span pieces = json_get(processor, texts == 1 ? "single" : "pair");
	struct template *t = &f->builder->model.templates[texts - 1];
	size_t uses[2] = {0, 0};

	for (uint64_t i = 0; i <= TEMPLATE_SLOTS && json_index(pieces, i).len > 0; i++)
		if (read_piece(f, processor, json_index(pieces, i), t, err) < 0)
			return -1;
	for (size_t i = 0; i < t->count; i++)
		if (t->slots[i].text >= 0)
			uses[t->slots[i].text]++;
	if (uses[0] != 1 || uses[1] != texts - 1 || json_index(pieces, TEMPLATE_SLOTS).len > 0)
		return jsonfile_error(f, pieces, err,
		    "a TemplateProcessing must use each text once, in at most %d parts",
		    TEMPLATE_SLOTS);
	return 0;
}

static int
read_trimming(struct jsonfile *f, struct span value, struct error *err)
{
	bool trim = true, prefix_space = true;
	struct model *m = &f->builder->model;

	if (jsonfile_flag(f, value, "trim_offsets", &trim, err) < 0 ||
	    jsonfile_flag(f, value, "add_prefix_space", &prefix_space, err) < 0)
		return -1;
	if (trim && m->trimming != TRIM_NONE)
		return jsonfile_error(f, value, err,
		    "wptok cannot reproduce a post_processor that trims offsets twice");
	if (trim)
		m->trimming = prefix_space ? TRIM_BUT_FIRST_SPACE : TRIM_ALL;
	return 0;
}

static int
read_processor(struct jsonfile *f, struct span value, struct error *err)
{
	bool roberta = component_is(value, "RobertaProcessing"),
	     bert = component_is(value, "BertProcessing");

	if (component_is(value, "ByteLevel"))
		return read_trimming(f, value, err);
	if (!roberta && !bert && !component_is(value, "TemplateProcessing"))
		return jsonfile_error(f, value, err,
		    "wptok cannot reproduce the post_processor %.*s",
		    SPAN_SHOWN(json_get(value, "type")));
	if (f->builder->model.templates[0].count > 0)
		return jsonfile_error(
		    f, value, err, "wptok cannot reproduce a post_processor with two templates");
	if (!roberta && !bert)
		return read_template(f, value, 1, err) < 0 ? -1 : read_template(f, value, 2, err);
	f->builder->trims_as_roberta = roberta;
	if (roberta && read_trimming(f, value, err) < 0)
		return -1;
	return read_patterns(f, value, "cAs", roberta ? "cAssBs" : "cAs|Bs", err);
}

int
components_post_processor(struct jsonfile *f, struct span value, struct error *err)
{
	static const struct stage processors = {"post_processor", "processors"};

	f->builder->template = NULL;
	if (component_read(f, &processors, value, read_processor, err) < 0)
		return -1;
	return f->builder->model.templates[0].count > 0 ? 0 :
							  read_patterns(f, value, "A", "A|B", err);
}
