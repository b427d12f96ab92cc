/* tool.h: runs the qinggong command as a user would, in a scratch folder that holds yard.obj:
 *
 *       -15          -2  2          15   18    26      40    48   x
 *    -15 +------------+--+-----------+    +-----+       +-----+
 *        | [tower]    |wa|           |    | far |       | isl |    The bank is a leap from the
 *        |            |te|  [crate]  |    | bank|       | and |    ground; the island is beyond
 *        |            |r |           |    |     |       |     |    any leap. The crate is 1.2 m
 *      5 |            +--+           |    |     |       |     |    high, and the tower 10 m.
 *     15 +---------------------------+    +-----+       +-----+
 *      z                                                                                       */
#ifndef QG_TEST_TOOL_H
#define QG_TEST_TOOL_H

#include "import/folder.h"
#include "support/testing.h"

#define WEST "-8 0 0"
#define EAST "5 0 0"
#define CRATE_TOP "10 1.2 -5"
#define TOWER_TOP "-9 10 -9"
#define BANK "22 0 0"
#define ISLAND "44 0 0"

/* A group's set-up; tear down with leave_folder(). */
int enter_yard(void **state);

/* The yard with its coordinates multiplied, or as a Z-up tool would write it. */
void write_yard(const char *path, double scale, bool z_is_up);

/* What the last run printed. */
const char *tool_output(void);
const char *tool_errors(void);

/* Runs the command with these arguments, separated by spaces, and returns its exit status. Standard
 * input is the file "stdin.txt", and standard output goes to `output_file`. */
int run_tool_into(const char *output_file, const char *arguments);

/* Expects success and no message, and returns the output. It lasts until the next run. */
const char *succeed(const char *arguments);

/* Expects this exit status, a message that contains `message`, and no output. */
void refuse(int status, const char *arguments, const char *message);

/* Runs the command and returns the number after the last "key": in its output. (Two of a bake's
 * figures come after stages of the same names.) */
double figure(const char *arguments, const char *key);
double json_number(const char *json, const char *key);

/* Has Python's parser check a file of one JSON value, or of one on each line. */
void expect_json(const char *path, bool by_line);

size_t count_in(const char *text, const char *part);

#endif
