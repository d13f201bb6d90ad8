#include "load/recipe.h"

bool
recipe_add_normalizer(const struct recipe *r, struct normalizer *n)
{
	const struct {
		bool wanted;
		enum normalizer_kind kind;
	} steps[] = {
	    {r->removal == REMOVE_CONTROL,
		r->ascii_spaces ? NORMALIZE_CLEAN_ASCII : NORMALIZE_CLEAN},
	    {r->removal == REMOVE_NUL, NORMALIZE_REMOVE_NUL},
	    {r->ideographs == IDEOGRAPHS_HF, NORMALIZE_PAD_IDEOGRAPHS},
	    {r->ideographs == IDEOGRAPHS_ANDROID, NORMALIZE_PAD_ANDROID_IDEOGRAPHS},
	    {recipe_strips_accents(r), NORMALIZE_NFD},
	    {recipe_strips_accents(r), NORMALIZE_REMOVE_NONSPACING},
	    {r->lowercase, NORMALIZE_LOWERCASE},
	};

	for (size_t i = 0; i < COUNT_OF(steps); i++)
		if (steps[i].wanted && normalizer_add(n, steps[i].kind) == NULL)
			return false;
	return true;
}

bool
recipe_add_pretokenizer(const struct recipe *r, struct pretokenizer *p)
{
	static const unsigned punctuation[] = {
	    [PUNCT_BOTH] = UNICODE_PUNCTUATION | UNICODE_ASCII_PUNCTUATION,
	    [PUNCT_UNICODE] = UNICODE_PUNCTUATION,
	    [PUNCT_ASCII] = UNICODE_ASCII_PUNCTUATION,
	    [PUNCT_NONE] = 0,
	};
	const struct {
		bool wanted;
		struct pretokenizer_step step;
	} steps[] = {
	    {true,
		{PRETOKENIZE_SPLIT, r->ascii_spaces ? UNICODE_ASCII_SPACE : UNICODE_SPACE,
		    SPLIT_REMOVED}},
	    {r->punctuation != PUNCT_NONE,
		{PRETOKENIZE_SPLIT, punctuation[r->punctuation], SPLIT_ISOLATED}},
	    {r->nfkc, {PRETOKENIZE_NFKC}},
	};

	for (size_t i = 0; i < COUNT_OF(steps); i++)
		if (steps[i].wanted && !pretokenizer_add(p, steps[i].step))
			return false;
	return true;
}
