/* A reader of Protocol Buffers' wire format, for input that may be damaged. */
#ifndef BASE_PROTOBUF_H
#define BASE_PROTOBUF_H

#include "base/span.h"

struct protobuf_field {
	uint64_t number;
	uint64_t value;    /* of a number; the bits of a float */
	struct span bytes; /* of a string or a message; else empty */
};

/* Take the next field off a message.  Return 1; 0 at its end; or -1 if it is damaged. */
int protobuf_next(struct span *message, struct protobuf_field *field);

#endif
