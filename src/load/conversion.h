/* A SentencePiece model, as transformers converts it to one of Hugging Face's own kinds. */
#ifndef LOAD_CONVERSION_H
#define LOAD_CONVERSION_H

#include "load/folder.h"

/* Give the folder's builder the model and the decoder.  Its class must then give it steps. */
int conversion_load(struct folder *f, struct span file, struct error *err);

#endif
