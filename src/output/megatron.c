/*
 * Megatron-LM's indexed dataset, in which each row is a document of one sequence.  The output has
 * the bare ids.  Its index has, in little-endian order:
 *
 *	"MMIDIDX\0\0", the version in 8 bytes, and the ids' type in 1
 *	in 8 bytes each, the number of sequences, and of documents plus one
 *	in 4 bytes each, the sequences' lengths
 *	in 8 bytes each, the byte at which each sequence starts
 *	in 8 bytes each, the sequence at which each document starts, and then their number
 *
 * The lengths go to the index as they come, and are read back at the end, so memory stays flat.
 */
#include "output/array.h"

/* The packer has the first. */
#define INDEX_TURN 1

#define VERSION 1
#define HEAD_BYTES 34
#define LENGTH_BYTES 4
#define ROWS_AT_ONCE 8192

/* Megatron's own bound for 16 bits. */
#define SMALL_VOCABULARY 65500

enum { TYPE_CODE_INT32 = 4, TYPE_CODE_UINT16 = 8 };

struct megatron_index {
	uint64_t rows;
};

/* One thread's rows. */
struct megatron_writer {
	struct buf lengths;
	size_t whole; /* the bytes that are of finished records */
};

static const char *
choose_dtype(size_t id_limit)
{
	return id_limit < SMALL_VOCABULARY ? "uint16" : "int32";
}

static int
write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err)
{
	struct megatron_writer *m = w->state;
	size_t length = 0;

	for (size_t i = 0; i < row->part_count; i++)
		length += row->parts[i].slice.count;
	buf_add_binary(&m->lengths, length, LENGTH_BYTES);
	return buf_check(&m->lengths, err) < 0 ? -1 : array_write_row(w, row, out, err);
}

static void
end_record(struct writer *w, bool keep)
{
	struct megatron_writer *m = w->state;

	m->lengths.len = m->whole = keep ? m->lengths.len : m->whole;
}

static int
end_batch(struct writer *w, bool failed, struct sink *out, struct error *err)
{
	struct megatron_writer *m = w->state;
	struct megatron_index *index = w->spec->shared;

	if (failed)
		return 0;
	if (sink_take_turn(out, INDEX_TURN) < 0)
		return error_memory(err);
	if (outfile_write_at(w->spec->index, HEAD_BYTES + index->rows * LENGTH_BYTES,
		buf_span(&m->lengths), err) < 0)
		return -1;
	index->rows += m->lengths.len / LENGTH_BYTES;
	m->lengths.len = m->whole = 0;
	sink_end_turn(out, INDEX_TURN);
	return 0;
}

/* Write the buffer at *place in the index, move that on, and empty the buffer. */
static int
flush(const struct output_spec *spec, struct buf *b, uint64_t *place, struct error *err)
{
	if (buf_check(b, err) < 0 || outfile_write_at(spec->index, *place, buf_span(b), err) < 0)
		return -1;
	*place += b->len;
	b->len = 0;
	return 0;
}

static int
write_tables(const struct output_spec *spec, uint64_t rows, struct buf *b, struct error *err)
{
	uint64_t place = HEAD_BYTES + rows * LENGTH_BYTES, start = 0;

	for (uint64_t row = 0; row < rows; row += ROWS_AT_ONCE) {
		uint8_t lengths[ROWS_AT_ONCE * LENGTH_BYTES];
		size_t size = min_size(rows - row, ROWS_AT_ONCE) * LENGTH_BYTES;

		if (outfile_read_at(
			spec->index, HEAD_BYTES + row * LENGTH_BYTES, lengths, size, err) < 0)
			return -1;
		for (size_t at = 0; at < size; at += LENGTH_BYTES) {
			buf_add_binary(b, start, sizeof(start));
			start += load32(lengths + at) * (uint64_t)spec->dtype->size;
		}
		if (flush(spec, b, &place, err) < 0)
			return -1;
	}
	for (uint64_t row = 0; row <= rows; row++) {
		buf_add_binary(b, row, sizeof(row));
		if ((row == rows || row % ROWS_AT_ONCE == 0) && flush(spec, b, &place, err) < 0)
			return -1;
	}
	return 0;
}

static int
finish_index(const struct output_spec *spec, struct error *err)
{
	static const char magic[] = "MMIDIDX\0";
	uint64_t rows = ((const struct megatron_index *)spec->shared)->rows, place = 0;
	struct buf b = {0};

	buf_add(&b, (struct span){magic, sizeof(magic)});
	buf_add_binary(&b, VERSION, sizeof(uint64_t));
	buf_add_binary(
	    &b, spec->dtype->size == sizeof(uint16_t) ? TYPE_CODE_UINT16 : TYPE_CODE_INT32, 1);
	buf_add_binary(&b, rows, sizeof(rows));
	buf_add_binary(&b, rows + 1, sizeof(rows));

	int rc = flush(spec, &b, &place, err) < 0 ? -1 : write_tables(spec, rows, &b, err);

	buf_free(&b);
	return rc;
}

static void
free_state(struct writer *w)
{
	buf_free(&((struct megatron_writer *)w->state)->lengths);
}

const struct output_format output_megatron = {"megatron", .only_field = "ids", .binary = true,
    .choose_dtype = choose_dtype, .shared_size = sizeof(struct megatron_index),
    .state_size = sizeof(struct megatron_writer), .row = write_row, .end_record = end_record,
    .end_batch = end_batch, .finish_index = finish_index, .free_state = free_state};
