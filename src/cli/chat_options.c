/* From the options to a chat template that is ready for use. */
#include "cli/setup.h"

#include "base/env.h"
#include "base/json.h"
#include "base/utf8.h"

static int
read_variables(struct chat_settings *s, const struct options *o, struct error *err)
{
	static const char *const reserved[] = {"messages", "tools", "add_generation_prompt"};

	if (!option_is_set(o, OPT_CHAT_VARS))
		return 0;
	s->variables = span_of(option_text(o, OPT_CHAT_VARS));

	struct json j = json_open(s->variables);

	if (utf8_valid_prefix(s->variables) < s->variables.len ||
	    json_type(json_value(&j)) != JSON_OBJECT || !json_finish(&j))
		return option_error(o, OPT_CHAT_VARS, err,
		    "takes a JSON object, such as '{\"enable_thinking\": false}'");
	for (size_t i = 0; i < COUNT_OF(reserved); i++)
		if (json_get(s->variables, reserved[i]).len > 0)
			return option_error(o, OPT_CHAT_VARS, err,
			    "cannot set %s; use --chat, --tools or --generation-prompt",
			    reserved[i]);
	return 0;
}

static int
read_time(struct chat_settings *s, struct error *err)
{
	const char *epoch = env_get("SOURCE_DATE_EPOCH");
	uint64_t seconds = 0;

	if (epoch != NULL && !span_number(span_of(epoch), UINT32_MAX, &seconds))
		return error_usage(err, "SOURCE_DATE_EPOCH takes the seconds since 1970");
	s->now_is_utc = epoch != NULL;
	s->now = epoch != NULL ? (time_t)seconds : time(NULL);
	return 0;
}

bool
option_marks_turns(const struct options *o)
{
	return option_is_set(o, OPT_LM_LABELS) ||
	    (option_is_set(o, OPT_CHAT) && option_is(o, OPT_FORMAT, "pretty"));
}

int
chat_from_options(struct chat *c, const struct options *o, const struct loaded_model *l,
    struct input_spec *spec, struct error *err)
{
	if (!option_is_set(o, OPT_CHAT))
		return 0;
	if (option_is_typed(o, OPT_LEARN) && !option_marks_turns(o))
		return option_error(o, OPT_LEARN, err, "needs --lm-labels or -f pretty");
	c->settings = (struct chat_settings){option_text(o, OPT_CHAT_TEMPLATE),
	    .generation_prompt = option_is_set(o, OPT_GENERATION_PROMPT),
	    .replaces_invalid = spec->replace_invalid,
	    .learning = (enum learning)option_number(o, OPT_LEARN, LEARN_ASSISTANT),
	    .needs_turns = option_is_set(o, OPT_LM_LABELS)};
	spec->chat = c;
	return read_variables(&c->settings, o, err) < 0 || read_time(&c->settings, err) < 0 ?
	    -1 :
	    chat_load(c, l, err);
}
