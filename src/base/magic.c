#include "base/magic.h"

/* In a signature, ? stands for any byte, and ~ for a zero. */
static const struct {
	const char *signature, *name, *remedy;
} formats[] = {
    {"\x1f\x8b\x08", "compressed with gzip", "unpack it with gzip -dc"},
    {"\x1f\x9d\x90", "compressed with compress", "unpack it with gzip -dc"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it with zstd -dc"},
    {"\x50\x2a\x4d\x18", "compressed with zstd", "unpack it with zstd -dc"},
    {"\xfd\x37zXZ", "compressed with xz", "unpack it with xz -dc"},
    {"BZh?1AY&SY", "compressed with bzip2", "unpack it with bzip2 -dc"},
    {"BZh?\x17rE8P\x90", "compressed with bzip2", "unpack it with bzip2 -dc"},
    {"\x04\x22\x4d\x18", "compressed with lz4", "unpack it with lz4 -dc"},
    {"7z\xbc\xaf\x27\x1c", "a 7z archive", "extract the text from it"},
    {"PK\x03\x04", "a zip archive, or an xlsx or ods workbook",
	"extract the text, or save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0\xa1\xb1\x1a", "an xls workbook or another Office file",
	"save it as CSV or text"},
    {"PAR1\x15", "Parquet", "as input, give it a name that ends in .parquet"},
    {"ARROW1??\xff\xff", "an Arrow file", "export it as JSON Lines"},
    {"\xff\xff\xff\xff??~~", "an Arrow stream", "export it as JSON Lines"},
    {"\x93NUMPY", "a NumPy array", "export it as text"},
};

/* UTF-32's mark begins with UTF-16's, so it comes first. */
static const struct {
	struct span bytes;
	const char *encoding;
} marks[] = {{{"\xff\xfe\0\0", 4}, "utf-32le"}, {{"\0\0\xfe\xff", 4}, "utf-32be"},
    {{"\xff\xfe", 2}, "utf-16le"}, {{"\xfe\xff", 2}, "utf-16be"}, {{"\xef\xbb\xbf", 3}, "utf-8"}};

/* No signature spans a line end, or the row before it could be written first. */
static bool
matches(struct span opening, const char *signature)
{
	for (size_t i = 0; signature[i] != '\0'; i++)
		if (i == opening.len || ascii_is_in(opening.data[i], "\r\n") ||
		    (signature[i] != '?' &&
			(signature[i] == '~' ? '\0' : signature[i]) != opening.data[i]))
			return false;
	return true;
}

int
magic_refuse_binary(struct span opening, struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (matches(opening, formats[i].signature))
			return error_set(
			    err, "this is %s, not text; %s", formats[i].name, formats[i].remedy);
	return 0;
}

const char *
magic_encoding(struct span opening)
{
	for (size_t i = 0; i < COUNT_OF(marks); i++)
		if (span_starts(opening, marks[i].bytes))
			return marks[i].encoding;
	return NULL;
}

bool
magic_mark_is_incomplete(struct span opening)
{
	for (size_t i = 0; i < COUNT_OF(marks); i++)
		if (opening.len < marks[i].bytes.len && span_starts(marks[i].bytes, opening))
			return true;
	return false;
}
