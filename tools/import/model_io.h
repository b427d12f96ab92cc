/* The callbacks through which Assimp opens a model, and the files that the model names. */
#ifndef QINGGONG_IMPORT_MODEL_IO_H
#define QINGGONG_IMPORT_MODEL_IO_H

#include <assimp/cfileio.h>

struct aiFileIO model_io(void);

#endif
