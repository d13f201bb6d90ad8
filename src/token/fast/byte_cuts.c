/* A model's cuts, restated as the bytes that the kernels look for. */
#include "token/fast/keys.h"

/* Find out what an ASCII character is to a model that may be cut around white space. */
static int
learn_char(struct keys *k, char c)
{
	struct byte_cuts *cuts = &k->plan->cuts;
	bool has_tokens = k->model->added.normalized.active;
	unsigned kind;
	const struct char_entry *entry = char_table_get(&k->plan->chars, k, (uint32_t)c, &kind);

	if (entry == NULL)
		return -1;
	if (c >= 'A' && c <= 'Z')
		cuts->lowercase &= entry->len == 1 && entry->text[0] == (c | 0x20);

	/* An added token may start with a symbol that the pre-tokenizer would drop. */
	bool separates = (kind & KIND_SEPARATOR) && (!has_tokens || ascii_is_space(entry->text[0]));

	if (separates)
		byteset_add(&cuts->separators, c);
	if (separates || ((kind & KIND_ALONE) && (cuts->sorts & CUT_AROUND_SYMBOL)))
		byteset_add(&cuts->all, c);
	return 0;
}

int
byte_cuts_learn(struct keys *k)
{
	struct byte_cuts *cuts = &k->plan->cuts;
	unsigned sorts = cuts->sorts = k->model->cuts.sorts;

	cuts->lowercase = sorts & CUT_AROUND_SPACE;
	for (int c = 0; c < 0x80 && (sorts & CUT_AROUND_SPACE); c++)
		if (learn_char(k, (char)c) < 0)
			return -1;
	for (char c = '!'; c <= '~' && (sorts & CUT_AFTER_LETTER); c++)
		if (c != '\'')
			byteset_add(
			    ascii_is_alphanumeric(c) ? &cuts->alphanumerics : &cuts->all, c);
	for (char c = 'A'; c <= 'z' && sorts == CUT_BEFORE_WORD; c++)
		if (ascii_is_letter(c))
			byteset_add(&cuts->alphanumerics, c);
	return 0;
}
