// The benchmarks, one row each.
//
//   ruleset       a file in this folder
//   output        the file to write, whose extension picks the format; it may be left out
//   options       more arguments for `strew cook`
//   mesh          optional: the entity that gets the mesh of terrain.mjs
//   town          optional: the shape that gets the footprints of town.mjs
//   library       arguments for bench/library.c, which is then timed in place of the command
//   edit          arguments for `strew edit`: likewise, and it cooks again with that edit
//   other         the second thing that the library does: its name, and optional targets for its time
//   mostWrites    optional target: the file adds at most this many times a bare write of its bytes
//   mostBytes     optional target: peak memory for each instance stays under this
//   count, runs   optional: what to count in place of placements, and how many runs to time
//   leastSpeedUp  optional target: two threads are this many times as fast as one
//   peers         what to compare with, instance for instance:
//     script      a file among the peers, run by Blender if it is Python and otherwise by node
//     options     its arguments
//     leastRatio  optional target: Strew is at least this many times as fast
const blender = (count, leastRatio) => ({
  name: "Blender geometry nodes",
  script: "blender_scatter.py",
  options: ["random", "plane", count, count === "1e6" ? "7" : "3"],
  leastRatio,
});

export const cases = [
  // Blender writes no file, so neither do these.
  ...Object.entries({ scatter: 5, facades: 4, maze: 3, city: 3 }).map(([name, leastRatio]) => ({
    name,
    ruleset: `${name}.jsonc`,
    options: [],
    peers: [blender("1e6", leastRatio)],
  })),
  {
    name: "formula",
    ruleset: "formula.jsonc",
    options: [],
    peers: [{ ...blender("1e6", 3), options: ["formula", "plane", "1e6", "7"] }],
  },
  {
    name: "surface",
    ruleset: "surface.jsonc",
    mesh: "ground",
    options: [],
    peers: [{ ...blender("1e6", 3), options: ["aligned", "terrain", "1e6", "7"] }],
  },
  // Time for each instance should stay level with ten times the points, and with ten times the hosts.
  { name: "surface-10m", ruleset: "surface.jsonc", mesh: "ground", options: ["--set", "rules.plants.density=10"], runs: 3, peers: [] },
  { name: "rocks", ruleset: "rocks.jsonc", options: [], peers: [] },
  { name: "rocks-10m", ruleset: "rocks.jsonc", options: ["--set", "shapes.field.polygon=[[0,0],[1e4,0],[1e4,1e3],[0,1e3]]"], runs: 3, peers: [] },
  {
    name: "scatter-10m",
    ruleset: "scatter.jsonc",
    options: ["--set", "rules.plants.density=10"],
    runs: 3,
    leastSpeedUp: 1.6,
    peers: [blender("1e7", 5)],
  },
  {
    name: "scatter-100m",
    ruleset: "scatter.jsonc",
    output: "scatter.glb",
    options: ["--instanced", "--compress", "--set", "shapes.field.polygon=[[0,0],[1e4,0],[1e4,1e4],[0,1e4]]"],
    runs: 1,
    mostBytes: 0.64,
    peers: [],
  },
  ...["scatter", "facades", "maze", "city"].map((name) => ({
    name: `write-${name}`,
    ruleset: `${name}.jsonc`,
    output: "level.glb",
    options: ["--instanced"],
    runs: 21,
    mostBytes: 100,
    mostWrites: 1.5,
    leastSpeedUp: name === "city" ? 1.7 : undefined,
    peers: name === "maze" ? [{ name: "glTF-Transform, writing only", script: "glb_gltf_transform.js", options: ["1e6", ".", "7"] }] : [],
  })),
  ...["scatter", "city"].map((name) => ({
    name: `memory-${name}`,
    ruleset: `${name}.jsonc`,
    library: ["--file", "level.glb"],
    other: { name: "Strew, to a file", leastShare: 1 },
    peers: [],
  })),
  {
    name: "recook-edit",
    ruleset: "city.jsonc",
    edit: ["101,101", "nudge", "0", "0.1", "0", "--rule", "ground"],
    other: { name: "Strew, again", mostMilliseconds: 20 },
    peers: [],
  },
  {
    name: "recook-lamps",
    ruleset: "city.jsonc",
    library: ["--set", "rules.lamps.offset=[-3.3,0,-3.3]"],
    other: { name: "Strew, again", mostShare: 0.25 },
    peers: [],
  },
  {
    name: "recook-lamps-in-walls",
    ruleset: "city.jsonc",
    library: ["--set", "rules.lamps.offset=[-3.9,0,-3.9]"],
    other: { name: "Strew, again" },
    peers: [],
  },
  {
    name: "layout",
    ruleset: "layout.jsonc",
    output: "layout.json",
    options: [],
    count: 1e6,
    peers: [{ name: "rot-js EllerMaze", script: "maze_rot.js", options: ["EllerMaze", "1000", "5"], leastRatio: 8 }],
  },
  {
    name: "carving",
    ruleset: "layout.jsonc",
    library: ["--carve"],
    peers: [{ name: "rot-js EllerMaze", script: "maze_rot.js", options: ["EllerMaze", "1000", "5"], leastRatio: 17 }],
  },
  {
    name: "level-file",
    ruleset: "scatter.jsonc",
    output: "scatter.json",
    options: [],
    mostBytes: 100,
    peers: [{ name: "JSON.stringify, rounded", script: "json_node.js", options: ["rounded", "1e6", "3"], leastRatio: 7 }],
  },
  {
    name: "spaced",
    ruleset: "spaced.jsonc",
    output: "spaced.glb",
    options: ["--instanced"],
    peers: [
      {
        name: "fast-2d-poisson-disk-sampling, 3 tries",
        script: "poisson.js",
        options: ["fast-2d-poisson-disk-sampling", "1200", "3", "5"],
        leastRatio: 5,
      },
    ],
  },
  // Time for each cell should stay level as the maze grows.
  ...[125, 250, 500, 1000].map((size) => ({
    name: `locks-${size}`,
    ruleset: "locks.jsonc",
    output: "locks.glb",
    options: ["--instanced", "--set", `layout.cells=[${size},${size}]`],
    peers: [],
  })),
  // The same million instances through each exporter.
  ...[
    ["glb", "maze.glb"],
    ["gltf", "maze.gltf"],
    ["glb-compress", "maze.glb", "--instanced", "--compress"],
    ["glb-merge", "maze.glb", "--merge"],
    ["glb-simplify", "maze.glb", "--merge", "--simplify", "0.25", "--compress"],
    ["json", "maze.json"],
    ["usda", "maze.usda"],
    ["strew", "maze.strew"],
    ["tscn", "maze.tscn"],
    ["tscn-3", "maze.tscn", "--godot", "3"],
    ["geo", "maze.geo"],
    ["csv", "maze.csv"],
    ["svg", "maze.svg"],
  ].map(([name, output, ...options]) => ({ name: `export-${name}`, ruleset: "maze.jsonc", output, options, mostBytes: 100, peers: [] })),
  // A cook that writes nothing makes no meshes, unless it must count their triangles.
  { name: "roofs", ruleset: "roofs.jsonc", town: "houses", options: ["--stats"], peers: [] },
  { name: "roofs-gabled", ruleset: "roofs.jsonc", town: "houses", options: ["--stats", "--set", "rules.roofs.gable=true", "--set", "rules.roofs.overhang=0.5"], peers: [] },
  { name: "write-roofs", ruleset: "roofs.jsonc", town: "houses", output: "roofs.glb", options: [], peers: [] },
  { name: "flow", ruleset: "flow.jsonc", output: "flow.json", options: [], count: 500, peers: [] },
  { name: "flats", ruleset: "flats.jsonc", options: [], peers: [] },
  {
    name: "rooms",
    ruleset: "rooms.jsonc",
    output: "rooms.glb",
    options: ["--instanced"],
    peers: [{ name: "dungeon-generator", script: "rooms.js", options: ["dungeon-generator", "5000", "3"], leastRatio: 100 }],
  },
];
