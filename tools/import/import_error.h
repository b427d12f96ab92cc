/* Why a file could not be read. */
#ifndef QINGGONG_IMPORT_ERROR_H
#define QINGGONG_IMPORT_ERROR_H

/** One line for a person: the file, the line if there is one, and the cause. */
typedef struct import_error {
    char message[1024];
} import_error;

#endif
