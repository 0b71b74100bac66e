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

typedef struct {
    ARRAY(WrittenSocket) sockets;
    WrittenMarkers markers;
    Addresses stairs;
    int turns; /* a bit for each number of quarter turns that it may take */
    bool mirror;
} WrittenPrefab;

extern const Schema strewi_fitting_schema, strewi_socket_schema, strewi_marker_schema;
extern const FieldType strewi_markers_type, /* WrittenMarkers */
    strewi_turns_type;                      /* int */

#endif
