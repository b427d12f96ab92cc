/* How Assimp opens a model, and the files that the model names. */
#ifndef QINGGONG_IMPORT_MODEL_FILES_H
#define QINGGONG_IMPORT_MODEL_FILES_H

#include <assimp/cfileio.h>

struct aiFileIO model_files(void);

#endif
