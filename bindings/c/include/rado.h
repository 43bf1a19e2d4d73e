/*
 * Rado: exact logic, proofs and item placement for game randomizers.
 *
 * Strings are UTF-8 and end in NUL. An argument must be NULL or valid, is only borrowed for the call, and stays
 * yours. What a function returns is yours too: free it once, with the function that its comment names, and never
 * with free(). Returned strings outlive the logic that they came from, and must not be changed.
 *
 * No call unwinds, and none needs a large stack.
 */

#ifndef RADO_H
#define RADO_H

/* Made by cbindgen from src/lib.rs. Do not edit. */

#include <stddef.h>

/**
 * A switch that stops queries. Once thrown, it stays so.
 */
typedef struct RadoCancel RadoCancel;

/**
 * A loaded logic. Any number of threads can query it at once.
 */
typedef struct RadoLogic RadoLogic;

/**
 * A file held in memory.
 */
typedef struct RadoFile {
  /**
   * What `paths` and `include` call it.
   */
  const char *path;
  /**
   * Its bytes, which need no NUL at the end.
   */
  const char *contents;
  /**
   * How many bytes it has.
   */
  size_t length;
} RadoFile;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version. Do not free it.
 */
const char *rado_version(void);

/**
 * The shipped logics, as a JSON array of `{name, about}`. Free it with `rado_string_free`.
 */
char *rado_shipped(void);

/**
 * Loads `count` files, or shipped logics by name, in order. Free the result with `rado_logic_free`.
 *
 * On failure it returns NULL. Unless `error` is NULL, `*error` is set to NULL on success, and otherwise to a
 * JSON reply with `error` and any `diagnostics`, to be freed with `rado_string_free`.
 */
struct RadoLogic *rado_load(const char *const *paths, size_t count, char **error);

/**
 * Like `rado_load`, for logics from strangers: paths are relative to `folder`, and nothing outside it is read.
 */
struct RadoLogic *rado_load_within(const char *folder,
                                   const char *const *paths,
                                   size_t count,
                                   char **error);

/**
 * Like `rado_load`, with these `file_count` files in place of the disk.
 */
struct RadoLogic *rado_load_files(const struct RadoFile *files,
                                  size_t file_count,
                                  const char *const *paths,
                                  size_t count,
                                  char **error);

/**
 * Frees a logic, which no query may still be using. NULL is ignored.
 */
void rado_logic_free(struct RadoLogic *logic);

/**
 * Answers a JSON request as `rado query` does. `cancel` may be NULL.
 *
 * The reply is never NULL, and has `error` or `unknown` if there is no answer. Free it with `rado_string_free`.
 */
char *rado_query(const struct RadoLogic *logic,
                 const char *request,
                 const struct RadoCancel *cancel);

/**
 * Frees a string that this library returned. NULL is ignored.
 */
void rado_string_free(char *string);

/**
 * A switch that has not been thrown. Free it with `rado_cancel_free`.
 */
struct RadoCancel *rado_cancel_new(void);

/**
 * Stops the queries that were or will be given this switch, as if their budget had run out. Any thread or signal
 * handler can call it. NULL is ignored.
 */
void rado_cancel(const struct RadoCancel *cancel);

/**
 * Frees a switch, which no call may still be using. NULL is ignored.
 */
void rado_cancel_free(struct RadoCancel *cancel);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RADO_H */
