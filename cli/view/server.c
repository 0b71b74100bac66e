/* The server behind `strew view`. It reads no file that a request names, and keeps nothing about a page: each request
 * brings its seed and params, so several tabs can show several levels.
 *
 *   GET  /           the page, which is the same for every ruleset
 *   GET  /challenge  what to sign with the secret; see access.h
 *   POST /cook       seed, param..., meshes, shown: three doubles (the preview's size or 0, the revision, the
 *                    milliseconds), then the preview and the diagnostics
 *   POST /changes    since: the files' revision, as soon as it is another
 *   POST /why        seed, param..., target: the JSON of strew_why
 *   POST /facts      param...: the JSON of strew_facts
 *   POST /fact       seed, param..., name: of strew_fact_values, the count as a double, the keys, the values, and each
 *                    text with a NUL
 *   POST /edit       seed, param..., action, target, x, y, z, turn, text (an entity or an undo): the undo, a NUL and
 *                    the warnings
 *
 * All but the first two need the proof, in the header X-Strew-Proof. Any web page can make a browser call a loopback
 * port, so one that calls by another host name (DNS rebinding) or from another origin is refused even those two. */
#include "cli/view/access.h"
#include "cli/view/view.h"

#include <stdio.h>

#ifdef STREW_NO_SERVER
int serve_viewer(const Arguments *arguments, const StrewCookOptions *options, int port, bool opens_browser) {
    (void)arguments, (void)options, (void)port, (void)opens_browser;
    fputs("error: this strew cannot serve its viewer, because " STREW_NO_SERVER "; put that right and build it again, "
          "or add -o level.html\n",
          stderr);
    return EXIT_WRONG_INPUT;
}
#else
#include <civetweb.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_PORT = 7879, LONGEST_FORM = 1 << 26, LONGEST_WAIT_MILLISECONDS = 3000, MILLISECOND = 1000000 };
enum { OK = 200, BAD_REQUEST = 400, FORBIDDEN = 403, NOT_FOUND = 404, CONFLICT = 409, TOO_LARGE = 413 };

enum { KEPT_LEVELS = 3 };

/* The context's lock guards `watch`, `revision` and `levels`. */
typedef struct {
    StrewCookOptions options;
    Watch watch;
    int64_t revision;
    StrewLevel *levels[KEPT_LEVELS]; /* the last that cooked, newest first; several tabs may show one each */
    Access access;
} Server;

typedef struct {
    Server *server;
    struct mg_context *context;
    struct mg_connection *connection;
    StrewDiagnostics *diagnostics;
    StrewCookOptions options;
    size_t form_size;
    char *form, *value; /* the body, and room for any one field of it */
    char *params;       /* for watch_load */
} Request;

/* The body ends when the connection does. */
static int begin_answer(struct mg_connection *connection, int status, const char *type) {
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nConnection: close\r\nCache-Control: no-store\r\n"
              "X-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n"
              "Content-Security-Policy: frame-ancestors 'none'\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type);
    return status;
}

static void send_text(struct mg_connection *connection, const char *text) {
    mg_write(connection, text, strlen(text));
}

static int answer_text(struct mg_connection *connection, int status, const char *text) {
    begin_answer(connection, status, "text/plain; charset=utf-8");
    send_text(connection, text);
    return status;
}

/* NULL if there is none. It lasts until the next call. */
static const char *field(Request *request, const char *name, size_t occurrence) {
    int size = mg_get_var2(request->form, request->form_size, name, request->value, request->form_size + 1, occurrence);
    return size < 0 ? NULL : request->value;
}

/* A number, a short list of them, a boolean or a colour. Any other string might be a path, and show another file. */
static bool is_plain_value(const char *text) {
    if (strncmp(text, "\"#", 2) == 0)
        return strspn(text + 2, "0123456789abcdefABCDEF") == 6 && strcmp(text + 8, "\"") == 0;
    bool is_numeric = *text && strchr("-0123456789[", *text) && !text[strspn(text, "-+0123456789.e[],")];
    return is_numeric || strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
}

/* Reads the seed and the params. Returns what is wrong with them, or NULL. */
static const char *read_settings(Request *request) {
    const char *text = field(request, "seed", 0);
    double seed = 0;
    if (text && !(parse_number(text, &seed) && seed > -9e15 && seed < 9e15 && seed == (double)(int64_t)seed))
        return "a seed is a whole number of up to 15 digits";
    request->options = request->server->options;
    request->options.has_seed |= text != NULL;
    request->options.seed = text ? (int64_t)seed : request->options.seed;
    for (size_t i = 0, used = 0; (text = field(request, "param", i)) != NULL; i++) {
        const char *value = strchr(text, '=');
        if (!value || strchr(text, '\n') || !is_plain_value(value + 1))
            return "the page can set a param only to numbers, true, false or a colour";
        used += (size_t)snprintf(request->params + used, 2 * request->form_size + 1 - used, "params.%s\n", text);
    }
    return NULL;
}

/* Takes the lock, and returns the revision of the files as they are now. */
static int64_t lock_and_look(const Request *request) {
    mg_lock_context(request->context);
    request->server->revision += watch_look(&request->server->watch);
    return request->server->revision;
}

static int answer_changes(Request *request) {
    const char *text = field(request, "since", 0);
    int64_t since = text ? strtoll(text, NULL, 10) : -1, revision;
    for (int64_t waited = 0;;) {
        revision = lock_and_look(request);
        int64_t interval = watch_interval(&request->server->watch);
        mg_unlock_context(request->context);
        if (revision != since || (waited += interval) > LONGEST_WAIT_MILLISECONDS)
            break;
        sleep_milliseconds(interval);
    }
    begin_answer(request->connection, OK, "application/json");
    mg_printf(request->connection, "%" PRId64, revision);
    return OK;
}

/* Each as a letter, its text and a NUL. "E" is an error, "H" a warning about a hand edit, and "W" any other. Needs the
 * lock. */
static void send_diagnostics(const Request *request, const StrewDiagnostics *diagnostics) {
    const StrewRuleset *ruleset = request->server->watch.ruleset;
    const char *edits_path = ruleset ? strew_ruleset_edits_path(ruleset) : NULL;
    for (int i = 0; i < strew_diagnostic_count(diagnostics); i++) {
        StrewDiagnostic diagnostic = strew_diagnostic(diagnostics, i);
        bool is_about_edit = edits_path && strcmp(diagnostic.file, edits_path) == 0;
        send_text(request->connection, diagnostic.is_error ? "E" : is_about_edit ? "H" : "W");
        mg_write(request->connection, diagnostic.text, strlen(diagnostic.text) + 1);
    }
}

/* The kept level with the hash that a field gives, or NULL. Needs the lock. */
static const StrewLevel *find_level(Request *request, const char *name) {
    const char *hash = field(request, name, 0);
    for (StrewLevel **level = request->server->levels; hash && level < request->server->levels + KEPT_LEVELS; level++)
        if (*level && strew_level_hash(*level) == strtoull(hash, NULL, 16))
            return *level;
    return NULL;
}

/* It takes the place of an equal one, or else of the oldest. */
static void keep_level(Server *server, StrewLevel *level) {
    int last = 0;
    while (last < KEPT_LEVELS - 1 && server->levels[last] &&
           strew_level_hash(server->levels[last]) != strew_level_hash(level))
        last++;
    strew_level_free(server->levels[last]);
    for (; last; last--)
        server->levels[last] = server->levels[last - 1];
    server->levels[0] = level;
}

static int answer_cook(Request *request) {
    struct mg_connection *connection = request->connection;
    int64_t revision = lock_and_look(request), started = nanoseconds_now();
    const StrewRuleset *ruleset = watch_load(&request->server->watch, request->params);
    const StrewLevel *shown = find_level(request, "shown");
    StrewPreview *preview = strew_preview(shown ? shown : request->server->levels[0], shown != NULL, ruleset,
                                          &request->options, request->diagnostics);
    if (preview && preview->level)
        keep_level(request->server, preview->level);
    const char *known = field(request, "meshes", 0);
    size_t size = preview ? preview->size : 0;
    if (preview && known && strtoull(known, NULL, 16) == preview->meshes)
        size = preview->size_without_meshes;
    begin_answer(connection, OK, "application/octet-stream");
    const double head[3] = {(double)size, (double)revision, (double)(nanoseconds_now() - started) / MILLISECOND};
    mg_write(connection, head, sizeof head);
    if (preview)
        mg_write(connection, preview->bytes, size);
    send_diagnostics(request, request->server->watch.diagnostics);
    send_diagnostics(request, request->diagnostics);
    mg_unlock_context(request->context);
    strew_preview_free(preview);
    return OK;
}

/* Sends and frees a call's text, or else says why there is none. Gives up the lock. */
static int answer_call(Request *request, char *text, bool with_warnings) {
    const Watch *watch = &request->server->watch;
    const StrewDiagnostics *diagnostics = watch->ruleset ? request->diagnostics : watch->diagnostics;
    int status = answer_text(request->connection, text ? OK : CONFLICT, text ? text : "");
    for (int i = 0; !text && i < strew_diagnostic_count(diagnostics); i++)
        if (strew_diagnostic(diagnostics, i).is_error)
            mg_printf(request->connection, "%s\n", strew_diagnostic(diagnostics, i).message);
    if (text && with_warnings) {
        mg_write(request->connection, "", 1);
        send_diagnostics(request, diagnostics);
    }
    mg_unlock_context(request->context);
    strew_text_free(text);
    return status;
}

static int answer_why(Request *request) {
    const char *target = field(request, "target", 0);
    if (!target)
        return answer_text(request->connection, BAD_REQUEST, "there is no target");
    lock_and_look(request);
    const StrewRuleset *ruleset = watch_load(&request->server->watch, request->params);
    return answer_call(request, strew_why(ruleset, &request->options, target, true, request->diagnostics), false);
}

static int answer_facts(Request *request) {
    lock_and_look(request);
    const StrewRuleset *ruleset = watch_load(&request->server->watch, request->params);
    return answer_call(request, strew_facts(ruleset, request->diagnostics), false);
}

static int answer_fact(Request *request) {
    struct mg_connection *connection = request->connection;
    lock_and_look(request);
    const StrewRuleset *ruleset = watch_load(&request->server->watch, request->params);
    StrewFactValues *fact =
        strew_fact_values(ruleset, &request->options, field(request, "name", 0), request->diagnostics);
    if (!fact)
        return answer_call(request, NULL, false);
    mg_unlock_context(request->context);
    begin_answer(connection, OK, "application/octet-stream");
    mg_write(connection, &(double){fact->count}, sizeof(double));
    mg_write(connection, fact->keys, (size_t)fact->count * sizeof *fact->keys);
    mg_write(connection, fact->values, (size_t)fact->count * sizeof *fact->values);
    for (int i = 0; i < fact->text_count; i++)
        mg_write(connection, fact->texts[i], strlen(fact->texts[i]) + 1);
    strew_fact_values_free(fact);
    return OK;
}

static double number_field(Request *request, const char *name) {
    const char *text = field(request, name, 0);
    double number = 0;
    return text && parse_number(text, &number) ? number : 0;
}

static int answer_edit(Request *request) {
    static const char *const actions[] = {
        [STREW_DELETE] = "delete", [STREW_SWAP] = "swap",     [STREW_NUDGE] = "nudge", [STREW_PIN] = "pin",
        [STREW_REROLL] = "reroll", [STREW_FREEZE] = "freeze", [STREW_CLEAR] = "clear", [STREW_UNDO] = "undo"};
    const size_t count = sizeof actions / sizeof *actions;
    const char *name = field(request, "action", 0);
    size_t action = 0;
    while (action < count && !(name && strcmp(name, actions[action]) == 0))
        action++;
    char target[256];
    if (action == count || mg_get_var(request->form, request->form_size, "target", target, sizeof target) < 0)
        return answer_text(request->connection, BAD_REQUEST, "an edit needs an action and a target");
    StrewEdit edit = {(StrewAction)action, target, .turn = number_field(request, "turn")};
    for (int axis = 0; axis < 3; axis++)
        edit.nudge[axis] = number_field(request, (char[]){"xyz"[axis], '\0'});
    edit.entity = edit.undo = field(request, "text", 0);
    lock_and_look(request);
    const StrewRuleset *ruleset = watch_load(&request->server->watch, request->params);
    Progress progress;
    progress_begin(&progress, NULL, &request->options);
    char *undo = strew_edit(ruleset, &request->options, &edit, request->diagnostics);
    progress_end(&progress);
    return answer_call(request, undo, true);
}

static const struct {
    const char *path;
    int (*answer)(Request *request);
} routes[] = {{"/cook", answer_cook},   {"/changes", answer_changes}, {"/why", answer_why},
              {"/facts", answer_facts}, {"/fact", answer_fact},       {"/edit", answer_edit}};

typedef struct {
    int (*answer)(Request *request);
    Request *request;
    int status;
} Answering;

static void *answer_here(void *context) {
    Answering *answering = context;
    answering->status = answering->answer(answering->request);
    return NULL;
}

/* civetweb's threads have 100 KB of stack, which a ruleset of deep nests or long chains overruns. */
static int answer_with_full_stack(int (*answer)(Request *request), Request *request) {
    Answering answering = {answer, request, 0};
    call_with_full_stack(answer_here, &answering);
    return answering.status;
}

static int answer_form(struct mg_connection *connection, int (*answer)(Request *request)) {
    const struct mg_request_info *info = mg_get_request_info(connection);
    size_t size = info->content_length > 0 ? (size_t)info->content_length : 0;
    char *form = info->content_length <= LONGEST_FORM ? calloc(4, size + 1) : NULL;
    if (!form)
        return answer_text(connection, TOO_LARGE, "the request is too long");
    Request request = {info->user_data,
                       mg_get_context(connection),
                       connection,
                       strew_diagnostics_create(),
                       .form_size = size,
                       .form = form,
                       .value = form + size + 1,
                       .params = form + 2 * (size + 1)};
    const char *problem =
        mg_read(connection, form, size) == (int)size ? read_settings(&request) : "the request was cut short";
    int status = problem ? answer_text(connection, BAD_REQUEST, problem) : answer_with_full_stack(answer, &request);
    strew_diagnostics_free(request.diagnostics);
    free(form);
    return status;
}

static int port_of(const struct mg_context *context) {
    struct mg_server_port port = {0};
    mg_get_server_ports(context, 1, &port);
    return port.port;
}

static bool is_own_address(const char *address, int port) {
    char suffix[16];
    (void)snprintf(suffix, sizeof suffix, ":%d", port);
    /* Both names are nine letters long. */
    return (strncmp(address, "127.0.0.1", 9) == 0 || strncmp(address, "localhost", 9) == 0) &&
           (strcmp(address + 9, suffix) == 0 || (port == 80 && !address[9]));
}

static bool is_from_own_page(const struct mg_connection *connection) {
    const char *host = mg_get_header(connection, "Host"), *origin = mg_get_header(connection, "Origin");
    return host && is_own_address(host, port_of(mg_get_context(connection))) &&
           (!origin || (strncmp(origin, "http://", 7) == 0 && strcmp(origin + 7, host) == 0));
}

/* It answers every request, so civetweb's own handling of files and of other origins is never reached. */
static int answer_request(struct mg_connection *connection) {
    const struct mg_request_info *info = mg_get_request_info(connection);
    const char *path = info->local_uri ? info->local_uri : "";
    const Access *access = &((const Server *)info->user_data)->access;
    bool is_get = strcmp(info->request_method, "GET") == 0, is_post = strcmp(info->request_method, "POST") == 0;
    if (!is_from_own_page(connection))
        return answer_text(connection, FORBIDDEN, "strew view answers only its own page");
    if (is_get && strcmp(path, "/") == 0) {
        begin_answer(connection, OK, "text/html; charset=utf-8");
        send_text(connection, require_viewer_page());
        return OK;
    }
    if (is_get && strcmp(path, "/challenge") == 0)
        return answer_text(connection, OK, access->challenge.digits);
    if (!access_allows(access, port_of(mg_get_context(connection)), mg_get_header(connection, "X-Strew-Proof")))
        return answer_text(connection, FORBIDDEN, "open the whole address that strew view printed");
    for (size_t i = 0; is_post && i < sizeof routes / sizeof *routes; i++)
        if (strcmp(path, routes[i].path) == 0)
            return answer_form(connection, routes[i].answer);
    return answer_text(connection, NOT_FOUND, "there is nothing here");
}

static struct mg_context *listen_on(Server *server, int port) {
    char address[32];
    (void)snprintf(address, sizeof address, "127.0.0.1:%d", port);
    const char *options[] = {"listening_ports", address, "num_threads", "16", "tcp_nodelay", "1", NULL};
    return mg_start(&(struct mg_callbacks){.begin_request = answer_request}, server, options);
}

int serve_viewer(const Arguments *arguments, const StrewCookOptions *options, int port, bool opens_browser) {
    /* A page that outlives one server must not mistake the next one's revision for its own. */
    Server server = {*options, {.arguments = arguments}, .revision = nanoseconds_now() / MILLISECOND};
    if (!watch_begin(&server.watch))
        return EXIT_WRONG_INPUT;
    if (!access_begin(&server.access, arguments_operand(arguments, 0))) {
        watch_end(&server.watch);
        return EXIT_WRONG_INPUT;
    }
    mg_init_library(0);
    struct mg_context *context = listen_on(&server, port < 0 ? USUAL_PORT : port);
    context = context || port >= 0 ? context : listen_on(&server, 0);
    if (!context) {
        fprintf(stderr, "error: cannot listen on port %d, which may be in use; give another with --port\n",
                port < 0 ? USUAL_PORT : port);
        watch_end(&server.watch);
        return EXIT_WRONG_INPUT;
    }
    access_announce(&server.access, port_of(context), opens_browser);
    for (;;)
        sleep_milliseconds(LONGEST_WAIT_MILLISECONDS);
}
#endif
