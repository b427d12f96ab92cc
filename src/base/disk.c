/* disk.c: implements each file operation twice, once for Windows and once for POSIX. */
#include "base/prelude.h"

#include "base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* Writes `path` into `target`, after its first `kept` bytes. */
static bool copy_path(char target[QG_LONGEST_PATH], size_t kept, const char *path) {
    const size_t size = strlen(path) + 1;
    errno = ENAMETOOLONG;
    if (size > QG_LONGEST_PATH - kept) return false;
    memcpy(target + kept, path, size);
    return true;
}

#ifdef _WIN32

/* Windows reads a narrow path in the user's code page, so each is widened to UTF-16 first. */
#include <io.h>
#include <windows.h>

static bool widen(const char *path, wchar_t wide[QG_LONGEST_PATH]) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, QG_LONGEST_PATH))
        return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

FILE *qg_open_file(const char *path) {
    wchar_t wide[QG_LONGEST_PATH];
    return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

bool qg_follow_links(const char *path, char target[QG_LONGEST_PATH]) {
    wchar_t wide[QG_LONGEST_PATH];
    if (!widen(path, wide)) return false;
    const DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return copy_path(target, 0, path);
    errno = ENOENT;
    HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return false;
    const DWORD length = GetFinalPathNameByHandleW(file, wide, QG_LONGEST_PATH, 0);
    (void)CloseHandle(file);
    return length > 0 && length < QG_LONGEST_PATH &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, target, QG_LONGEST_PATH, NULL, NULL);
}

/* Older C runtimes silently ignore the "x" in fopen's mode, so the file is created with _wopen. */
FILE *qg_create_file(const char *path, const char *replaced) {
    (void)replaced; /* Windows has no mode: a new file takes its permissions from its folder. */
    wchar_t wide[QG_LONGEST_PATH];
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
    wchar_t wide_from[QG_LONGEST_PATH], wide_to[QG_LONGEST_PATH];
    if (!widen(from, wide_from) || !widen(to, wide_to)) return false;
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return true;
    const DWORD cause = GetLastError();
    errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
    return false;
}

void qg_remove_file(const char *path) {
    wchar_t wide[QG_LONGEST_PATH];
    if (widen(path, wide)) (void)_wremove(wide);
}

#else

#include <sys/types.h>
#include <unistd.h>

FILE *qg_open_file(const char *path) {
    return fopen(path, "rb");
}

/* The length of the folder's part of a path, with its last slash. */
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

bool qg_follow_links(const char *path, char target[QG_LONGEST_PATH]) {
    enum { MAX_LINKS_FOLLOWED = 40 };
    if (!copy_path(target, 0, path)) return false;
    for (int followed = 0; followed < MAX_LINKS_FOLLOWED; followed++) {
        char next[QG_LONGEST_PATH];
        const ssize_t length = readlink(target, next, sizeof next - 1);
        if (length < 0) return true; /* It is not a link. */
        next[length] = '\0';
        if (!copy_path(target, next[0] == '/' ? 0 : folder_length(target), next)) return false;
    }
    errno = ELOOP;
    return false;
}

/* Gives a new file the owner, group and mode of an old one, as far as the system allows. */
static void copy_permissions(int handle, const struct stat *old) {
#ifdef __wasi__ /* WASI has neither owners nor modes. */
    (void)handle;
    (void)old;
#else
    const bool has_group = fchown(handle, old->st_uid, old->st_gid) == 0 ||
                           fchown(handle, (uid_t)-1, old->st_gid) == 0;
    /* Another group gets no more than everyone else had. */
    (void)fchmod(handle, old->st_mode & (has_group ? 0777 : 0707 | (old->st_mode & 07) << 3));
#endif
}

FILE *qg_create_file(const char *path, const char *replaced) {
    struct stat old;
    const bool exists = stat(replaced, &old) == 0;
    errno = ENOTSUP; /* A rename would destroy a device or a pipe. */
    if (exists && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode)) return NULL;
    /* The file is private until it has the old one's permissions. */
    const int handle = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (handle < 0) return NULL;
    if (exists) copy_permissions(handle, &old);
    FILE *file = fdopen(handle, "wb");
    if (!file) {
        (void)close(handle);
        (void)remove(path);
    }
    return file;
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
    char folder[QG_LONGEST_PATH];
    if (!copy_path(folder, 0, to) || !copy_path(folder, folder_length(to), ".") ||
        rename(from, to) != 0)
        return false;
    /* The new name is an entry of the folder, so a power cut could undo it until the folder is
     * synced. The file is in place by now, so a folder that cannot be synced is no failure. */
    const int handle = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (handle >= 0) {
        (void)fsync(handle);
        (void)close(handle);
    }
    return true;
}

void qg_remove_file(const char *path) {
    (void)remove(path);
}

#endif
