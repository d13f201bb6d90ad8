/* From encode's options to the framing of its rows. */
#include "cli/setup.h"

#include "load/textfile.h"
#include "rows/number.h"

enum unit
option_unit(const struct options *o)
{
	bool stated = option_is_set(o, OPT_OFFSETS) && !option_is(o, OPT_OFFSETS, "");

	return (enum unit)option_number(o, stated ? OPT_OFFSETS : OPT_OFFSET_UNIT, UNIT_CHAR);
}

int
option_check_unit(const struct options *o, struct error *err)
{
	if (!option_is_typed(o, OPT_OFFSETS) || !option_is(o, OPT_OFFSETS, ""))
		return 0;
	return option_error(o, OPT_OFFSETS, err,
	    "needs a unit here, as in --offsets=byte, since start and end are always given");
}

static int
add_label_name(struct strset *names, const struct options *o, struct span name, struct error *err)
{
	size_t before = names->count;

	if (name.len == 0)
		return option_error(
		    o, OPT_LABELS, err, "has an empty name after the first %zu", before);
	if (strset_add(names, name) < 0)
		return error_memory(err);
	if (names->count == before)
		return option_error(o, OPT_LABELS, err, "names \"%.*s\" twice", SPAN_SHOWN(name));
	return 0;
}

static int
read_label_names(struct strset *names, const struct options *o, struct error *err)
{
	struct items items = option_items(o, OPT_LABELS);
	struct buf store = {0};
	struct span name;
	int rc = 0;

	if (items.more && items.rest.data[0] == '@') {
		rc = textfile_read(items.rest.data + 1, &store, &items.rest, err);
		items.rest = span_trim_end(items.rest);
		items.separator = span_has(items.rest, '\n') ? '\n' : '\r';
	}
	while (rc == 0 && items_next(&items, &name))
		rc = add_label_name(names, o, name, err);
	buf_free(&store);
	return rc;
}

static int
fit_names(struct label_spec *labels, const struct options *o, const struct input_spec *spec,
    struct error *err)
{
	int64_t unused;

	for (size_t i = 0; i < labels->names.count; i++)
		labels->names_are_numbers |=
		    number_read_whole(strset_get(&labels->names, i), &unused);
	if (spec->counts[COLUMN_SPANS] > 0 && strset_find(&labels->names, span_of("O")) < 0)
		return option_error(
		    o, OPT_SPANS, err, "needs --labels, with O and each label's B- and I- forms");
	if (labels->alignment == ALIGN_BIO && spec->counts[COLUMN_SPANS] == 0 &&
	    !labels_have_prefix(labels, "B-"))
		return option_error(o, OPT_ALIGN, err,
		    "bio needs --labels with names of the form B-X and I-X; for others, use --align all");
	if (!option_is_set(o, OPT_MULTI_LABEL))
		return 0;
	if ((spec->counts[COLUMN_LABEL] == 1) != (labels->names.count > 0))
		return option_error(o, OPT_MULTI_LABEL, err,
		    "takes one --label column and the names in --labels, or a column for each label and no --labels");
	labels->set_size = max_size(labels->names.count, spec->counts[COLUMN_LABEL]);
	return 0;
}

static int
choose_labels(struct label_spec *labels, const struct options *o, const struct input_spec *spec,
    struct error *err)
{
	labels->are_given = spec->counts[COLUMN_LABEL] + spec->counts[COLUMN_SPANS] > 0;
	labels->floats = option_is_set(o, OPT_FLOAT_LABELS);
	labels->alignment = (enum alignment)option_number(
	    o, OPT_ALIGN, spec->counts[COLUMN_SPANS] > 0 ? ALIGN_BIO : ALIGN_FIRST);
	labels->aligned = option_is_set(o, OPT_ALIGN);

	const struct format *first = input_format_of(spec, o->operands[0]);

	if (labels->aligned && spec->counts[COLUMN_SPANS] == 0 && first->head != NULL &&
	    !spec->pretokenized)
		return option_error(
		    o, OPT_ALIGN, err, "needs a label for each word; see --pretokenized");
	labels->presumed_per_word =
	    spec->counts[COLUMN_SPANS] > 0 || (spec->counts[COLUMN_LABEL] > 0 && first->per_word);
	labels->position_unit = (enum unit)option_number(o, OPT_POSITION_UNIT, UNIT_CHAR);
	return read_label_names(&labels->names, o, err) < 0 ? -1 : fit_names(labels, o, spec, err);
}

int
framing_from_options(
    struct framing *f, const struct options *o, const struct input_spec *spec, struct error *err)
{
	f->truncation = (enum truncation)option_number(o, OPT_TRUNCATE, TRUNCATE_LONGEST);
	f->windows = option_is_set(o, OPT_OVERLAP);
	f->overlap = option_number(o, OPT_OVERLAP, 0);
	f->max_first = option_number(o, OPT_MAX_FIRST, NO_LIMIT);
	f->unit = option_unit(o);
	f->lm_labels = option_marks_turns(o);
	return choose_labels(&f->labels, o, spec, err);
}

int
room_from_options(const struct options *o, const struct template *t, size_t least, size_t *room,
    struct error *err)
{
	size_t specials = template_special_count(t), length = option_number(o, OPT_MAX_LENGTH, 0);

	*room = length == 0 ? NO_LIMIT : length - specials;
	if (length > 0 && length < specials + least)
		return option_error(o, OPT_MAX_LENGTH, err,
		    "of %zu cannot hold the %zu special tokens of a row%s", length, specials,
		    least > 0 ? " and any text" : "");
	if (option_is_set(o, OPT_OVERLAP) && option_number(o, OPT_OVERLAP, 0) >= *room)
		return option_error(o, OPT_OVERLAP, err,
		    "must be less than the %zu tokens of text that -n leaves; lower it, or raise -n",
		    *room);
	return 0;
}

static bool
is_left(const struct options *o, enum option_id side, bool by_default)
{
	return option_is_set(o, side) ? option_is(o, side, "left") : by_default;
}

/* A target is padded on the right, whatever side its row is. */
static int
fit_target(struct framing *f, const struct options *o, const struct template *t, struct error *err)
{
	enum option_id id =
	    option_is_set(o, OPT_TARGET_LENGTH) ? OPT_TARGET_LENGTH : OPT_MAX_LENGTH;
	size_t specials = template_special_count(t), length = option_number(o, id, 0);

	if (length > 0 && length < specials)
		return option_error(o, id, err,
		    "of %zu cannot hold the %zu special tokens of a target", length, specials);
	f->target.room = length == 0 ? NO_LIMIT : length - specials;
	f->target.shape =
	    (struct row_shape){t, option_is_set(o, OPT_NO_PAD) ? 0 : length, ROW_NO_LABEL};
	return 0;
}

int
framing_fit_model(struct framing *f, const struct options *o, const struct loaded_model *l,
    const struct input_spec *spec, struct error *err)
{
	const struct template *t = &l->model.templates[input_text_count(spec) - 1];

	f->input.shape.template = t;
	f->truncate_left = is_left(o, OPT_TRUNCATE_SIDE, l->about.truncate_left && !f->windows);
	f->model_limit = option_is_set(o, OPT_MAX_LENGTH) || l->about.max_length == 0 ?
	    NO_LIMIT :
	    l->about.max_length;
	/* A stream is cut anywhere, so its rows need no room for a template. */
	if (room_from_options(o, option_is(o, OPT_PACK, "stream") ? &(struct template){0} : t,
		f->windows || option_is_set(o, OPT_PACK), &f->input.room, err) < 0 ||
	    (option_is_set(o, OPT_TARGET) && fit_target(f, o, &l->model.templates[0], err) < 0))
		return -1;
	if (spec->counts[COLUMN_ANSWER] > 0 && t->slots[0].text >= 0)
		return option_error(o, OPT_ANSWER, err,
		    "needs rows that start with [CLS], to mark those without the answer");
	if (f->input.room == NO_LIMIT || option_is_set(o, OPT_NO_PAD))
		return 0;
	f->input.shape.padded_length = option_number(o, OPT_MAX_LENGTH, 0);
	f->input.shape.pad_id = l->model.pad_id;
	f->input.shape.pad_left = is_left(o, OPT_PAD_SIDE, l->about.pad_left);
	if (option_is(o, OPT_PAD_SEGMENT, "next"))
		f->input.shape.pad_segment = t->slots[t->count - 1].segment + 1;
	return l->model.pad_id < 0 ? loaded_model_lacks_padding(l, err) : 0;
}
