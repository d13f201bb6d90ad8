/* The tokens that play a role, such as the unknown token and the pad token. */
#include "load/builder.h"

static const struct {
	const char *key, *token, *remedy;
} roles[ROLE_COUNT] = {
    {"unk_token", "[UNK]", "name its unknown token with --unk-token"},
    {"cls_token", "[CLS]", "name another with --cls-token, or use --no-special"},
    {"sep_token", "[SEP]", "name another with --sep-token, or use --no-special"},
    {"pad_token", "[PAD]", "name another with --pad-token, or use --no-pad"},
    {"mask_token", "[MASK]"},
    {"bos_token", ""},
    {"eos_token", ""},
};

void
builder_name_role(struct model_builder *b, enum role role, struct span token)
{
	b->roles[role].len = 0;
	buf_add(&b->roles[role], token);
	b->named[role] = true;
}

const char *
role_default(enum role role)
{
	return roles[role].token;
}

const char *
role_key(enum role role)
{
	return roles[role].key;
}

struct span
builder_role_token(const struct model_builder *b, enum role role)
{
	struct span other_pad = span_of("<pad>");

	if (b->roles[role].len > 0)
		return buf_span(&b->roles[role]);
	if (role == ROLE_PAD && !b->bare && model_find(&b->model, span_of(roles[role].token)) < 0 &&
	    model_find(&b->model, other_pad) >= 0)
		return other_pad;
	return span_of(roles[role].token);
}

static int
describe_lack(const char *source, enum role role, struct span token, struct error *err)
{
	return error_set(err, "%s: the vocabulary has no %.*s; %s", source, SPAN_SHOWN(token),
	    roles[role].remedy);
}

int
builder_lacks(const struct model_builder *b, enum role role, struct error *err)
{
	return describe_lack(b->about.source.data, role, builder_role_token(b, role), err);
}

int
builder_add_role_tokens(struct model_builder *b, struct error *err)
{
	struct model *m = &b->model;

	for (enum role role = 0; role < ROLE_COUNT; role++) {
		struct span token = builder_role_token(b, role);

		if (buf_check(&b->roles[role], err) < 0)
			return -1;
		if ((b->bare || b->named[role]) && model_find(m, token) >= 0 &&
		    builder_add_special(b, token, err) < 0)
			return -1;
	}
	return 0;
}

int
loaded_model_lacks_padding(const struct loaded_model *l, struct error *err)
{
	return describe_lack(l->about.source.data, ROLE_PAD, buf_span(&l->roles[ROLE_PAD]), err);
}
