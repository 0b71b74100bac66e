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
} WrittenSocket;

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
