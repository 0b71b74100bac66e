// The benchmarks, one row each.
//
//   ruleset       a file in this folder
//   output        the file to write, whose extension picks the format; without one, bench/library.c is timed
//   options       more arguments for `strew cook`
//   mostBytes     optional target: peak memory for each instance stays under this
//   count, runs   optional: what to count in place of placements, and how many runs to time
//   leastSpeedUp  optional target: two threads are this many times as fast as one
//   peers         what to compare with, instance for instance:
//     script      a file among the peers, run by Blender if it is Python and otherwise by node
//     options     its arguments
//     leastRatio  optional target: Strew is at least this many times as fast
export const cases = [
  {
    name: "maze",
    ruleset: "maze.jsonc",
    output: "maze.glb",
    options: ["--instanced"],
    mostBytes: 100,
    peers: [
      { name: "Blender geometry nodes", script: "blender_scatter.py", options: ["random", "plane", "1e6", "7"], leastRatio: 2 },
      { name: "glTF-Transform, writing only", script: "glb_gltf_transform.js", options: ["1e6", ".", "7"] },
    ],
  },
  {
    name: "scatter",
    ruleset: "scatter.jsonc",
    output: "scatter.glb",
    options: ["--instanced"],
    peers: [
      { name: "Blender geometry nodes", script: "blender_scatter.py", options: ["random", "plane", "1e6", "7"], leastRatio: 4 },
    ],
  },
  {
    name: "scatter-10m",
    ruleset: "scatter.jsonc",
    output: "scatter.glb",
    options: ["--instanced", "--set", "rules.plants.density=10"],
    runs: 3,
    leastSpeedUp: 1.6,
    peers: [
      { name: "Blender geometry nodes", script: "blender_scatter.py", options: ["random", "plane", "1e7", "3"], leastRatio: 4 },
    ],
  },
  {
    name: "scatter-100m",
    ruleset: "scatter.jsonc",
    output: "scatter.glb",
    options: ["--instanced", "--compress", "--set", "shapes.field.polygon=[[0,0],[1e4,0],[1e4,1e4],[0,1e4]]"],
    runs: 1,
    mostBytes: 3,
    peers: [],
  },
  ...["facades", "city"].map((name) => ({
    name,
    ruleset: `${name}.jsonc`,
    output: "city.glb",
    options: ["--instanced"],
    mostBytes: 100,
    leastSpeedUp: 1.6,
    peers: [
      { name: "Blender geometry nodes", script: "blender_scatter.py", options: ["random", "plane", "1e6", "7"], leastRatio: 2 },
    ],
  })),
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
    options: ["--carve"],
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
    ["tscn", "maze.tscn"],
    ["tscn-3", "maze.tscn", "--godot", "3"],
    ["geo", "maze.geo"],
    ["csv", "maze.csv"],
    ["svg", "maze.svg"],
  ].map(([name, output, ...options]) => ({ name: `export-${name}`, ruleset: "maze.jsonc", output, options, mostBytes: 100, peers: [] })),
  {
    name: "rooms",
    ruleset: "rooms.jsonc",
    output: "rooms.glb",
    options: ["--instanced"],
    peers: [{ name: "dungeon-generator", script: "rooms.js", options: ["dungeon-generator", "5000", "3"], leastRatio: 100 }],
  },
];
