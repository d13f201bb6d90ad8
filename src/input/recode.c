#include "input/recode.h"

#include <errno.h>

#include "base/simd/simd.h"

#define INVALID_BYTE '\xff'

static bool
opened(iconv_t converter)
{
	return (intptr_t)converter != -1;
}

/* How far to skip past an error: the size of a second space, after any BOM. */
static int
measure_code_unit(struct recoder *r, const char *encoding)
{
	iconv_t reverse = iconv_open(encoding, "UTF-8");

	r->code_unit = 1;
	if (!opened(reverse))
		return errno == EINVAL ? 0 : -1;
	for (int i = 0; i < 2; i++) {
		char space[] = " ", bytes[16], *in = space, *out = bytes;
		size_t in_left = 1, out_left = sizeof(bytes);

		(void)iconv(reverse, &in, &in_left, &out, &out_left);
		r->code_unit = max_size(sizeof(bytes) - out_left, 1);
	}
	return iconv_close(reverse);
}

/* Ask the converter about each byte on its own. */
static bool
learn_bytes(struct recoder *r)
{
	for (int byte = 0; byte < 256; byte++) {
		char bytes[] = {(char)byte}, spelling[sizeof(r->spellings[0])] = {0}, *in = bytes,
		     *out = spelling;
		size_t in_left = 1, out_left = sizeof(spelling) - 1;

		if (iconv(r->converter, &in, &in_left, &out, &out_left) == (size_t)-1 &&
		    errno == EILSEQ)
			*out++ = INVALID_BYTE;
		if (out == spelling ||
		    (byte < 0x80 ? out > spelling + 1 || *spelling != byte :
				   (*spelling & 0x80) == 0))
			return false;
		memcpy(r->spellings[byte % 0x80], spelling, sizeof(spelling));
	}
	return true;
}

static void
convert_bytewise(const struct recoder *r, struct span bytes, struct buf *out)
{
	const struct byteset beyond = {.beyond_ascii = true};

	while (bytes.len > 0) {
		size_t ascii = simd_in_use()->find(&beyond, bytes);

		buf_add(out, span_slice(bytes, 0, ascii));
		for (bytes = span_from(bytes, ascii); bytes.len > 0 && (bytes.data[0] & 0x80);
		     bytes = span_from(bytes, 1))
			buf_add_string(out, r->spellings[bytes.data[0] & 0x7f]);
	}
}

int
recoder_start(struct recoder *r, const char *encoding, struct error *err)
{
	/* A new converter, since a reset one may keep the last file's byte order. */
	recoder_free(r);
	r->converter = iconv_open("UTF-8", encoding);
	r->open = opened(r->converter);
	if (!r->open && errno == EINVAL)
		return error_usage(err,
		    "unknown --encoding \"%s\"; `iconv -l` lists the names, such as latin1, cp1252 and utf-16",
		    encoding);
	if (!r->open || measure_code_unit(r, encoding) < 0)
		return error_system(err, "iconv");
	r->is_bytewise = learn_bytes(r);
	(void)iconv(r->converter, NULL, NULL, NULL, NULL);
	return 0;
}

/* Convert as much as fits a guess at the size; return 0 or errno. */
static int
convert_some(struct recoder *r, char **in, size_t *in_left, struct buf *out)
{
	size_t out_left = 2 * *in_left + 64;
	char *to = buf_room(out, out_left);

	if (to == NULL)
		return ENOMEM;

	size_t result = iconv(r->converter, in, in_left, &to, &out_left);

	buf_end_at(out, to);
	return result == (size_t)-1 ? errno : 0;
}

/*
 * Mark an error, and step past it.  Some converters have already done so, as
 * glibc's CP949 does for an unassigned pair.  Skipping again could take a line
 * end, so a code unit is skipped only if the converter has made no progress.
 */
static void
pass_error(struct recoder *r, bool progressed, char **in, size_t *left, struct buf *out)
{
	size_t skip = progressed ? 0 : min_size(r->code_unit, *left);

	if (progressed || !r->marked)
		buf_add_char(out, INVALID_BYTE);
	r->marked = progressed;
	/* In UTF-7 and ISO 2022, the line end itself is the error if a shift is left open. */
	if (skip == 1 && ascii_is_in(**in, "\r\n")) {
		buf_add_char(out, **in);
		(void)iconv(r->converter, NULL, NULL, NULL, NULL);
	}
	*in += skip;
	*left -= skip;
}

void
recoder_convert(struct recoder *r, struct span bytes, bool last, struct buf *out)
{
	if (r->is_bytewise) {
		convert_bytewise(r, bytes, out);
		return;
	}
	buf_add(&r->held, bytes);
	out->failed |= r->held.failed;

	char *in = r->held.data;
	size_t left = r->held.len;

	while (left > 0 && !out->failed) {
		size_t before = left;
		int problem = convert_some(r, &in, &left, out);

		r->marked &= left == before;
		if (problem == EINVAL && !last)
			break;
		if (problem != 0 && problem != E2BIG)
			pass_error(r, left < before, &in, &left, out);
	}
	if (left > 0)
		memmove(r->held.data, in, left);
	r->held.len = left;
	/* Some converters hold a letter back, in case an accent follows. */
	if (last)
		(void)convert_some(r, NULL, &left, out);
}

void
recoder_free(struct recoder *r)
{
	if (r->open)
		(void)iconv_close(r->converter);
	buf_free(&r->held);
	r->open = r->marked = false;
}
