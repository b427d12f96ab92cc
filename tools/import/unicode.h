/* Names in UTF-8: how to show them safely, and how to compare them without regard to case. */
#ifndef QINGGONG_IMPORT_UNICODE_H
#define QINGGONG_IMPORT_UNICODE_H

/** A copy of `text` that is safe to show on a terminal; free it. A control character is written as
 *  in JSON, \u001b, and a byte that is not UTF-8 as \xe9. */
char *escape_text(const char *text);

/** A copy of `text` in small letters; free it. Bytes that are not UTF-8 stay as they are. */
char *fold_case(const char *text);

#endif
