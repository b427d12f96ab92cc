/* disk.c: implements each file operation twice, once for Windows and once for POSIX. */
#include "base/prelude.h"

#include "base/disk.h"

#include <errno.h>

#ifdef _WIN32

/* Windows reads a narrow path in the user's code page, so each is widened to UTF-16 first. */
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

enum { LONGEST_PATH = 4096 };

static bool widen(const char *path, wchar_t wide[LONGEST_PATH]) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LONGEST_PATH))
        return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

FILE *qg_open_file(const char *path) {
    wchar_t wide[LONGEST_PATH];
    return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

/* Older C runtimes silently ignore the "x" in fopen's mode, so the file is created with _wopen. */
FILE *qg_create_file(const char *path) {
    wchar_t wide[LONGEST_PATH];
    if (!widen(path, wide)) return NULL;
    const int handle =
        _wopen(wide, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    if (handle < 0) return NULL;
    FILE *file = _fdopen(handle, "wb");
    if (!file) {
        (void)_close(handle);
        (void)_wremove(wide);
    }
    return file;
}

bool qg_seek_file(FILE *file, uint64_t offset) {
    errno = EINVAL;
    return offset <= INT64_MAX && _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}

bool qg_file_size(FILE *file, uint64_t *size) {
    errno = ESPIPE; /* On Windows a seek on a pipe seems to succeed, so check the type. */
    if (GetFileType((HANDLE)_get_osfhandle(_fileno(file))) != FILE_TYPE_DISK) return false;
    const int64_t end = _fseeki64(file, 0, SEEK_END) == 0 ? _ftelli64(file) : -1;
    if (end >= 0) *size = (uint64_t)end;
    return end >= 0;
}

bool qg_sync_file(FILE *file) {
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool qg_replace_file(const char *from, const char *to) {
    wchar_t wide_from[LONGEST_PATH], wide_to[LONGEST_PATH];
    if (!widen(from, wide_from) || !widen(to, wide_to)) return false;
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)) return true;
    const DWORD cause = GetLastError();
    errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
    return false;
}

void qg_remove_file(const char *path) {
    wchar_t wide[LONGEST_PATH];
    if (widen(path, wide)) (void)_wremove(wide);
}

#else

#include <sys/types.h>
#include <unistd.h>

FILE *qg_open_file(const char *path) {
    return fopen(path, "rb");
}

FILE *qg_create_file(const char *path) {
    return fopen(path, "wbx");
}

bool qg_seek_file(FILE *file, uint64_t offset) {
    const off_t place = (off_t)offset;
    errno = EINVAL;
    return place >= 0 && (uint64_t)place == offset && fseeko(file, place, SEEK_SET) == 0;
}

bool qg_file_size(FILE *file, uint64_t *size) {
    const off_t end = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
    if (end >= 0) *size = (uint64_t)end;
    return end >= 0;
}

/* A file system that does not support fsync has still accepted the bytes, so that is no failure. */
bool qg_sync_file(FILE *file) {
    return fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP);
}

bool qg_replace_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void qg_remove_file(const char *path) {
    (void)remove(path);
}

#endif
