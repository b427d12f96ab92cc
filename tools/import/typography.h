/* What word processors and spreadsheets leave in files that people type. */
#ifndef QINGGONG_IMPORT_TYPOGRAPHY_H
#define QINGGONG_IMPORT_TYPOGRAPHY_H

#include <stdbool.h>

#define TABLE_BLANKS " \t\f\v\x1A\"'()[]" /* separate a row's fields, in any number */
#define TABLE_DELIMITERS ",;|"            /* separate them, one between each two */

/** Makes no-break spaces, minus signs and curly quotes plain ASCII, in place. */
void replace_typographic_characters(char *line);

/** True if `hash` opens #N/A, #REF!, #DIV/0! or the like. These are bad values; taken as comments,
 *  they would drop a row or a cell unseen. */
bool is_spreadsheet_error(const char *hash);

#endif
