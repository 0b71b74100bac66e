/* Who may use the server of `strew view`.
 *
 * Each user has one random key, in a private file. A ruleset's secret is its path signed with that key, so it is the
 * same after a restart, and tells nothing of another ruleset's. The secret is in the address after "#", which a browser
 * does not send. The page sends a proof in its place: the server's challenge and port, signed with the secret. The
 * challenge is new for each run, so a program that takes over the port gets a proof that no other server accepts. */
#ifndef STREW_CLI_VIEW_ACCESS_H
#define STREW_CLI_VIEW_ACCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TOKEN_BYTES = 16, TOKEN_DIGITS = 2 * TOKEN_BYTES, PATH_SIZE = 4096 };

/* 128 bits as text, in lower-case hexadecimal. */
typedef struct {
    char digits[TOKEN_DIGITS + 1];
} Token;

/* access.c */

typedef struct {
    Token secret, challenge;
    char folder[PATH_SIZE]; /* where the key is kept; "" if it could not be, and the secret lasts for this run only */
} Access;

/* Warns if the secret cannot be remembered. Returns false after a message. */
bool access_begin(Access *access, const char *ruleset_path);
/* Takes the same time wherever a wrong proof differs. `proof` may be NULL. */
bool access_allows(const Access *access, int port, const char *proof);
/* Prints the address with its secret, and shows it in a browser if asked. It may take a minute to return. */
void access_announce(const Access *access, int port, bool opens_browser);

/* digest.c */

Token token_of(const uint8_t bytes[TOKEN_BYTES]);
/* The first half of the message's HMAC-SHA-256, whose key is the token's text. */
Token sign(const Token *key, const char *message);

/* private.c */

/* The environment variable that names the folder for a user's state. */
#ifdef _WIN32
#define STATE_VARIABLE "LOCALAPPDATA"
#else
#define STATE_VARIABLE "XDG_STATE_HOME"
#endif

/* From the operating system's generator. */
bool draw_random_bytes(uint8_t bytes[TOKEN_BYTES]);
/* Finds or makes Strew's folder among the user's own state. Fails if there is none that only the user can change. */
bool find_private_folder(char folder[PATH_SIZE]);
/* Reads the file into `bytes`, or writes them to it if it is missing, cut short or open to other users. Programs that
 * do so at once all end with the same bytes. */
bool recall_private_bytes(const char *path, uint8_t bytes[TOKEN_BYTES]);
/* One spelling of a file's path, from whatever folder it is named. A link to the file stays apart from its target, as
 * it has an edit file of its own. */
bool find_full_path(const char *path, char full[PATH_SIZE]);
/* Shows an address where no other user can read it from the list of processes. That may need a file, which it writes at
 * `page_path` and removes a minute later, before it returns. Fails if it cannot, as when that path is "". */
bool open_in_browser_privately(const char *url, const char *page_path);

#endif
