#include "rows/lm_labels.h"

/* Step *next past a run of adjoining regions, and return it.  After the last, it is empty. */
static struct range
next_unlearned(const struct cell *cell, size_t *next)
{
	struct range run = {0, 0};

	if (*next < cell->region_count)
		run = cell->regions[(*next)++].bytes;
	while (*next < cell->region_count && cell->regions[*next].bytes.start == run.end)
		run.end = cell->regions[(*next)++].bytes.end;
	return run;
}

bool
lm_labels_straddle(const struct cell *cell, const struct tokens *t)
{
	size_t next = 0, i = 0;

	for (struct range run; (run = next_unlearned(cell, &next)).end > 0;) {
		while (i < t->count && t->offsets[i].end <= run.end)
			i++;
		if (i < t->count && t->offsets[i].start < run.end)
			return true;
	}
	return false;
}

void
lm_labels_fill(const struct cell *cell, const struct tokens *t, int32_t *labels)
{
	size_t next = 0, i = 0;

	memcpy(labels, t->ids, t->count * sizeof(*labels));
	for (struct range run; (run = next_unlearned(cell, &next)).end > 0;)
		for (; i < t->count && t->offsets[i].end <= run.end; i++)
			if (t->offsets[i].end > run.start || run.start == 0)
				labels[i] = ROW_NO_LABEL;
}

bool
lm_labels_any(const struct row_text *text, struct slice slice, bool opens_row)
{
	for (size_t i = slice.count; i-- > opens_row;)
		if (text->lm_labels == NULL || text->lm_labels[slice.first + i] != ROW_NO_LABEL)
			return true;
	return false;
}
