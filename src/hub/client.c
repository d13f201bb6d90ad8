#include "hub/client.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

#include "base/env.h"
#include "base/file.h"
#include "base/json.h"
#include "hub/names.h"
#include "hub/url.h"
#include "load/textfile.h"

#define DEFAULT_ENDPOINT "https://huggingface.co"
#define COMMIT_DIGITS 40
#define BAD_TOKEN "Invalid credentials in Authorization header"

static bool
env_is_true(const char *name)
{
	static const char *const truths[] = {"1", "on", "yes", "true"};
	const char *value = env_get(name);

	for (size_t i = 0; value != NULL && i < COUNT_OF(truths); i++)
		if (strcasecmp(value, truths[i]) == 0)
			return true;
	return false;
}

static const char *
endpoint(void)
{
	return env_get("HF_ENDPOINT") != NULL ? env_get("HF_ENDPOINT") : DEFAULT_ENDPOINT;
}

int
hub_client_start(struct hub_client *c, struct error *err)
{
	const char *token = env_get("HF_TOKEN");
	const char *offline =
	    env_get("HF_HUB_OFFLINE") != NULL ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE";
	struct span unused;

	if (env_is_true(offline))
		return error_set(
		    err, "%s is set, so %s is not fetched; unset it", offline, c->name);
	if (url_check_endpoint("HF_ENDPOINT", endpoint(), err) < 0)
		return -1;
	if (env_is_true("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
		return 0;
	if (token == NULL)
		token = env_get("HUGGING_FACE_HUB_TOKEN");
	if (token != NULL) {
		buf_add_string(&c->token, token);
		return buf_check(&c->token, err);
	}

	struct buf path = {0};
	int rc = names_token_file(&path, err);

	if (rc == 0 && file_exists(path.data))
		rc = textfile_read(path.data, &c->token, &unused, err);
	buf_free(&path);
	return rc;
}

/* Request ENDPOINT/{before}OWNER/NAME{between}REVISION, and then /{file} if there is one. */
static int
request(struct hub_client *c, const char *before, const char *between, const char *file,
    struct download *d, struct error *err)
{
	file_join(&c->url, endpoint(), before);
	buf_add(&c->url, names_repository(c->name));
	buf_add_string(&c->url, between);
	for (const char *p = c->commit[0] != '\0' ? c->commit : c->revision; *p != '\0'; p++)
		if (ascii_is_alphanumeric(*p) || ascii_is_in(*p, "-._~"))
			buf_add_char(&c->url, *p);
		else
			buf_printf(&c->url, "%%%02X", (uint8_t)*p);
	if (file != NULL)
		buf_printf(&c->url, "/%s", file);
	d->url = buf_string(&c->url);
	d->token = span_trim(buf_span(&c->token));
	d->tell = c->tell;
	return d->url == NULL ? error_memory(err) : curl_download(d, err);
}

/*
 * A mirror may answer a bare 404, as does a proxy that has gone wrong.  Return
 * 1 if the hub's own list of the model's files shows that this one is absent.
 */
static int
is_unlisted(struct hub_client *c, const char *file, const char *scratch, struct error *err)
{
	struct download d = {.path = scratch};
	struct span text;

	if (c->listing.len == 0 && request(c, "api/models/", "/revision/", NULL, &d, err) == 0 &&
	    d.status == 200 && textfile_read(scratch, &c->listing, &text, err) < 0)
		return -1;

	struct json j = json_open(json_get(buf_span(&c->listing), "siblings"));

	if (!json_enter(&j, JSON_ARRAY))
		return 0;
	while (json_element(&j))
		if (json_is(json_get(json_value(&j), "rfilename"), file))
			return 0;
	return 1;
}

static const char *
token_advice(const struct hub_client *c)
{
	if (env_is_true("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
		return "unset HF_HUB_DISABLE_IMPLICIT_TOKEN";
	return span_trim(buf_span(&c->token)).len > 0 ? "set HF_TOKEN to a token that may read it" :
							"set HF_TOKEN";
}

/* The causes are those of huggingface_hub's hf_raise_for_status, which a bare 403 does not tell. */
static void
describe_status(
    const struct hub_client *c, const char *file, const struct download *d, struct error *err)
{
	bool from_hub = d->other_host[0] == '\0';

	if (strcmp(d->error_code, "GatedRepo") == 0)
		error_format(err, false,
		    "the model is gated (HTTP %u); ask for access on its page, and %s", d->status,
		    token_advice(c));
	else if (d->status == 401 && from_hub && strcmp(d->error_message, BAD_TOKEN) == 0)
		error_format(err, false,
		    "the hub rejects the token (HTTP 401); set HF_TOKEN to a valid one");
	else if (strcmp(d->error_code, "RepoNotFound") == 0 || (d->status == 401 && from_hub))
		error_format(err, false,
		    "the model is missing, private or gated (HTTP %u); check the name, or %s",
		    d->status, token_advice(c));
	else if (!from_hub)
		error_format(err, false,
		    "the hub keeps %s at %s, which answered HTTP %u; try again, or check that no proxy or firewall blocks that host",
		    file, d->other_host, d->status);
	else if (d->status == 403)
		error_format(err, false,
		    "access to %s is forbidden (HTTP 403); check the permissions of any token, and that no proxy blocks the hub",
		    file);
	else
		error_format(err, false, "the server answered HTTP %u for %s%s", d->status, file,
		    d->status == 404 ?
			", and did not say that the model lacks it; check the name and HF_ENDPOINT" :
			"");
}

static int
describe_refusal(
    const struct hub_client *c, const char *file, const struct download *d, struct error *err)
{
	if (strcmp(d->error_code, "RevisionNotFound") == 0)
		return error_set(err, "%s: there is no --revision %s", c->name, c->revision);
	describe_status(c, file, d, err);
	if (d->error_message[0] != '\0')
		error_append(err, "; the hub says: %s", d->error_message);
	return error_locate(err, c->name, 0);
}

/* The file's name starts at the top of the repository. */
static int
get(struct hub_client *c, const char *file, const char *path, struct error *err)
{
	struct download d = {.path = path};

	if (request(c, "", "/resolve/", file, &d, err) < 0)
		return -1;
	if (c->commit[0] == '\0' && strlen(d.commit) == COMMIT_DIGITS &&
	    strspn(d.commit, "0123456789abcdef") == COMMIT_DIGITS)
		memcpy(c->commit, d.commit, sizeof(c->commit));
	if (d.status == 200)
		return 1;

	int absent = d.status == 404 && strcmp(d.error_code, "EntryNotFound") == 0;

	if (d.status == 404 && d.error_code[0] == '\0')
		absent = is_unlisted(c, file, path, err);
	if (absent <= 0)
		return absent < 0 ? -1 : describe_refusal(c, file, &d, err);
	return unlink(path) < 0 && errno != ENOENT ? error_system(err, path) : 0;
}

int
hub_client_get(struct hub_client *c, const char *file, const char *path, struct error *err)
{
	struct buf place = {0};

	buf_add(&place, names_subfolder(c->name));
	buf_printf(&place, "%s%s", place.len > 0 ? "/" : "", file);

	int rc = buf_string(&place) == NULL ? error_memory(err) : get(c, place.data, path, err);

	buf_free(&place);
	return rc;
}

void
hub_client_free(struct hub_client *c)
{
	buf_free(&c->token);
	buf_free(&c->url);
	buf_free(&c->listing);
}
