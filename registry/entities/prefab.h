/* What makes a room entity a prefab, as it is written. Layouts check it against the room's footprint. */
#ifndef STREW_REGISTRY_ENTITIES_PREFAB_H
#define STREW_REGISTRY_ENTITIES_PREFAB_H

#include "registry/address.h"
#include "registry/rules/choice.h"

/* What stands in a socket. */
typedef struct {
    const Json *json;
    Pool door, plug;
    double chance; /* of the door */
} Fitting;

typedef struct {
    Fitting fitting; /* the key of its `json` is the side */
    Names names;
    int width; /* in cells */
    int stair; /* if it is written: the side that a flight through a ceiling or floor climbs towards */
} WrittenSocket;

/* A name that ends in ">" joins only the same name ending in "<", and the reverse. Any other joins itself. Mirroring
 * changes no name. */
const char *strewi_socket_mate(Arena *arena, const char *name);
/* The name without its ">" or "<". */
const char *strewi_socket_stem(Arena *arena, const char *name);
bool strewi_socket_is_directed(const char *name);
/* Reads the key of a socket: "3,4/N", "3,4/U", or if the piece `is_one_cell` across, "N" or "U". The side of a wide
 * socket is its northmost or westmost. Returns false after an error. */
bool strewi_socket_read_side(Reader *reader, const WrittenSocket *socket, bool is_one_cell, WrittenAddress *side);

typedef struct {
    const Json *json;
    const char *type, *name;
    struct MarkerSpot {
        bool is_cell;
        WrittenAddress cell;
        Vector offset; /* from the room's pivot */
    } at;
    double yaw;
} WrittenMarker;
typedef ARRAY(WrittenMarker) WrittenMarkers;

/* The yaws that a room may take. */
typedef struct {
    const Json *json;  /* "any", or a number or a list of them */
    unsigned quarters; /* a bit for each number of quarter turns among them */
    bool is_square;    /* they are all such */
} Turns;

typedef struct {
    ARRAY(WrittenSocket) sockets;
    WrittenMarkers markers;
    Addresses stairs;
    Turns turns;
    bool mirror;
} WrittenPrefab;

extern const Schema strewi_fitting_schema, strewi_socket_schema, strewi_marker_schema;
extern const FieldType strewi_markers_type, /* WrittenMarkers */
    strewi_turns_type;                      /* Turns */

#endif
