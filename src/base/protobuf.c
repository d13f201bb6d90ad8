#include "base/protobuf.h"

#include "base/bits.h"

enum wire_type { WIRE_VARINT, WIRE_64_BITS, WIRE_BYTES, WIRE_32_BITS = 5 };

static inline bool
take_varint(struct span *s, uint64_t *value)
{
	*value = 0;
	for (unsigned shift = 0; shift < 64 && s->len > 0; shift += 7) {
		uint8_t byte = (uint8_t)s->data[0];

		*s = span_from(*s, 1);
		*value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return true;
	}
	return false;
}

int
protobuf_next(struct span *message, struct protobuf_field *field)
{
	uint64_t tag, len;

	if (message->len == 0)
		return 0;
	if (!take_varint(message, &tag))
		return -1;
	*field = (struct protobuf_field){tag / 8, 0, {message->data, 0}};
	if (tag % 8 == WIRE_VARINT)
		return take_varint(message, &field->value) ? 1 : -1;
	if (tag % 8 == WIRE_64_BITS || tag % 8 == WIRE_32_BITS)
		len = tag % 8 == WIRE_64_BITS ? 8 : 4;
	else if (tag % 8 != WIRE_BYTES || !take_varint(message, &len))
		return -1;
	if (len > message->len)
		return -1;
	if (tag % 8 == WIRE_BYTES)
		field->bytes = span_slice(*message, 0, (size_t)len);
	else
		field->value = load32((const uint8_t *)message->data);
	*message = span_from(*message, (size_t)len);
	return 1;
}
