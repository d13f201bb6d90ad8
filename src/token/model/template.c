#include "token/model/template.h"

int
template_add(struct template *t, struct template_slot slot, struct error *err)
{
	if (t->count == TEMPLATE_SLOTS)
		return error_set(err, "the template has more than %d parts", TEMPLATE_SLOTS);
	t->slots[t->count++] = slot;
	return 0;
}

size_t
template_special_count(const struct template *t)
{
	size_t count = 0;

	for (size_t i = 0; i < t->count; i++)
		count += t->slots[i].text < 0;
	return count;
}

void
template_drop_specials(struct template *t)
{
	size_t kept = 0;

	for (size_t i = 0; i < t->count; i++)
		if (t->slots[i].text >= 0)
			t->slots[kept++] = t->slots[i];
	t->count = kept;
}
