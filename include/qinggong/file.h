/* Where the bytes of a .qgnav come from, and where they go. Paths are UTF-8. */
#ifndef QINGGONG_FILE_H
#define QINGGONG_FILE_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Copies `size` bytes of a file, from `offset` on, to `bytes`. It is never asked for any past the
 *  file's end. Returns false to fail the call with QG_ERR_IO. */
typedef bool qg_reader(void *user, uint64_t offset, void *bytes, size_t size);

/** A .qgnav that can be read in any order: set `size`, and either `bytes` or `read`. The library
 *  copies this struct; what it points to must last as long as it is read from. */
typedef struct qg_source {
    uint32_t struct_size;
    uint32_t reserved; /* 0 */
    uint64_t size;     /* of the whole file, in bytes */
    const void *bytes; /* the whole file, if it is in memory; or NULL */
    qg_reader *read;
    void *user;       /* passed to read */
    const char *name; /* messages open with it; may be NULL */
} qg_source;
#define QG_SOURCE_INIT                                                                             \
    { sizeof(qg_source), 0, 0, 0, 0, 0, 0 }

/** Opens the file at `path` as a source, which one thread at a time may read. Start `*out` from
 *  QG_SOURCE_INIT. A pipe is read into memory. `allocator` and `err` may be NULL. On QG_OK, free it
 * with qg_source_close(). On failure (QG_ERR_IO, QG_ERR_MEMORY) `*out` is as QG_SOURCE_INIT has it.
 */
QG_API qg_status qg_source_open(const char *path, const qg_allocator *allocator, qg_source *out,
                                qg_error *err);

/** Closes a source that qg_source_open() filled, and empties it. Does nothing to any other. */
QG_API void qg_source_close(qg_source *source);

/** Checks every byte of a .qgnav, and fills `info` as qg_mesh_get_info() would once it was loaded,
 *  but with `memory_bytes` 0. It holds only a part of the file at a time. `allocator` and `err` may
 *  be NULL. It fails as qg_mesh_load() does, or with QG_ERR_IO. */
QG_API qg_status qg_source_get_info(const qg_source *source, const qg_allocator *allocator,
                                    qg_mesh_info *info, qg_error *err);

/** A file that is written under a temporary name beside its own, so that until it is finished any
 *  old file stays whole. One thread at a time may use it. */
typedef struct qg_output qg_output;

/** Starts a file. One that it replaces keeps its mode, and a symbolic link stays one: the file that
 * it leads to is replaced. `allocator` and `err` may be NULL. On QG_OK, end it with
 * qg_output_finish() or qg_output_discard(). On failure (QG_ERR_IO, QG_ERR_MEMORY) `*out` is NULL.
 */
QG_API qg_status qg_output_open(const char *path, const qg_allocator *allocator, qg_output **out,
                                qg_error *err);

/** A qg_writer whose `user` is a qg_output. Once it has failed, it always does. */
QG_API bool qg_output_write(void *output, const void *bytes, size_t size);

/** QG_OK, or QG_ERR_IO with the path and the system's reason if a write has failed. */
QG_API qg_status qg_output_check(const qg_output *output, qg_error *err);

/** Flushes the file to the disk, gives it its name, and frees `output`. If that or any write has
 * failed (QG_ERR_IO), the temporary file is removed instead. */
QG_API qg_status qg_output_finish(qg_output *output, qg_error *err);

/** Removes the temporary file, and frees `output`. Accepts NULL. */
QG_API void qg_output_discard(qg_output *output);

#ifdef __cplusplus
}
#endif
#endif
