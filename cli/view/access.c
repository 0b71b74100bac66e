#include "cli/view/access.h"

#include <stdio.h>
#include <string.h>

/* Leaves `path` as "" if there is no folder, or the path would be too long. */
static bool name_private_file(const Access *access, const char *name, char path[PATH_SIZE]) {
    bool fits = access->folder[0] && snprintf(path, PATH_SIZE, "%s/%s", access->folder, name) < PATH_SIZE;
    if (!fits)
        path[0] = '\0';
    return fits;
}

bool access_begin(Access *access, const char *ruleset_path) {
    uint8_t key[TOKEN_BYTES], challenge[TOKEN_BYTES];
    if (!draw_random_bytes(key) || !draw_random_bytes(challenge)) {
        fputs("error: the system gave no random numbers for the viewer's secret; add -o level.html to do without it\n",
              stderr);
        return false;
    }
    char key_path[PATH_SIZE], full_path[PATH_SIZE];
    bool is_remembered = find_full_path(ruleset_path, full_path) && find_private_folder(access->folder) &&
                         name_private_file(access, "viewer-key", key_path) && recall_private_bytes(key_path, key);
    if (!is_remembered) {
        access->folder[0] = '\0';
        fputs("warning: there is no private folder to keep the viewer's secret in, so the address will change when "
              "strew view is started again; set " STATE_VARIABLE " to a folder of your own\n",
              stderr);
    }
    Token signer = token_of(key);
    access->secret = sign(&signer, is_remembered ? full_path : "");
    access->challenge = token_of(challenge);
    return true;
}

bool access_allows(const Access *access, int port, const char *proof) {
    if (!proof || strlen(proof) != TOKEN_DIGITS)
        return false;
    /* With the port in it, a program on one port cannot have a page answer the challenge of a server on another. */
    char message[TOKEN_DIGITS + 16];
    (void)snprintf(message, sizeof message, "%s:%d", access->challenge.digits, port);
    Token wanted = sign(&access->secret, message);
    volatile int difference = 0;
    for (int i = 0; i < TOKEN_DIGITS; i++)
        difference |= proof[i] ^ wanted.digits[i];
    return difference == 0;
}

void access_announce(const Access *access, int port, bool opens_browser) {
    char url[TOKEN_DIGITS + 32], name[32], page_path[PATH_SIZE];
    (void)snprintf(url, sizeof url, "http://127.0.0.1:%d/#%s", port, access->secret.digits);
    printf("The viewer is at %s and follows every save. Ctrl+C stops it.\n", url);
    (void)fflush(stdout);
    (void)snprintf(name, sizeof name, "open-%d.html", port);
    name_private_file(access, name, page_path);
    if (opens_browser && !open_in_browser_privately(url, page_path))
        fputs("warning: a browser cannot be given the secret in private; open that address yourself\n", stderr);
}
