#include "token/stages/recipe.h"

#include "base/json.h"
#include "token/stages/stages.h"

int
recipe_read_accents(struct recipe *r, struct span json, struct error *err)
{
	struct span value = json_get(json, "strip_accents");

	if (json_type(value) == JSON_NULL)
		r->accents = ACCENTS_BY_CASE;
	else if (json_type(value) == JSON_BOOLEAN)
		r->accents = value.data[0] == 't' ? ACCENTS_STRIP : ACCENTS_KEEP;
	else if (value.len > 0)
		return error_set(err, "strip_accents must be true or false");
	return 0;
}

int
recipe_read(struct recipe *r, struct span json, struct error *err)
{
	static const struct parameter parameters[] = {{"clean_text", PARAMETER_FLAG, 0, true},
	    {"handle_chinese_chars", PARAMETER_FLAG, sizeof(bool), true},
	    {"lowercase", PARAMETER_FLAG, 2 * sizeof(bool), true}, {NULL}};
	bool flags[3];

	if (parameters_read(parameters, json, flags, err) < 0)
		return -1;
	r->removal = flags[0] ? REMOVE_CONTROL : REMOVE_NONE;
	r->ideographs = flags[1] ? IDEOGRAPHS_HF : IDEOGRAPHS_NONE;
	r->lowercase = flags[2];
	return recipe_read_accents(r, json, err);
}

int
recipe_add_normalizer(const struct recipe *r, struct steps *s, struct error *err)
{
	const struct {
		bool wanted;
		const char *name;
	} steps[] = {
	    {r->removal == REMOVE_CONTROL, r->ascii_spaces ? "CleanAscii" : "Clean"},
	    {r->removal == REMOVE_NUL, "RemoveNul"},
	    {r->ideographs == IDEOGRAPHS_HF, "PadIdeographs"},
	    {r->ideographs == IDEOGRAPHS_ANDROID, "PadAndroidIdeographs"},
	    {recipe_strips_accents(r), "NFD"},
	    {recipe_strips_accents(r), "RemoveNonspacing"},
	    {r->lowercase, "Lowercase"},
	};

	for (size_t i = 0; i < COUNT_OF(steps); i++)
		if (steps[i].wanted &&
		    steps_add(s, &stage_normalizer, steps[i].name, (struct step){0}, err) < 0)
			return -1;
	return 0;
}

int
recipe_add_pretokenizer(const struct recipe *r, struct steps *s, struct error *err)
{
	static const unsigned punctuation[] = {
	    [PUNCT_BOTH] = UNICODE_PUNCTUATION | UNICODE_ASCII_PUNCTUATION,
	    [PUNCT_UNICODE] = UNICODE_PUNCTUATION,
	    [PUNCT_ASCII] = UNICODE_ASCII_PUNCTUATION,
	    [PUNCT_NONE] = 0,
	};
	const struct stage *stage = &stage_pretokenizer;
	struct step spaces = {.classes = r->ascii_spaces ? UNICODE_ASCII_SPACE : UNICODE_SPACE};
	struct step symbols = {.classes = punctuation[r->punctuation], .behavior = SPLIT_ISOLATED};

	if (steps_add(s, stage, "WhitespaceSplit", spaces, err) < 0 ||
	    (symbols.classes != 0 && steps_add(s, stage, "Punctuation", symbols, err) < 0))
		return -1;
	return r->nfkc ? steps_add(s, stage, "NFKC", (struct step){0}, err) : 0;
}
