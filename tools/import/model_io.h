/* The callbacks through which Assimp opens a model, and the files that the model names. */
#ifndef QINGGONG_IMPORT_MODEL_IO_H
#define QINGGONG_IMPORT_MODEL_IO_H

#include "model_repair.h"

#include <assimp/cfileio.h>

struct aiFileIO model_io(model_file *model);

#endif
