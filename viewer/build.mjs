// node build.mjs FOLDER
//
// Bundles the viewer with the packages in FOLDER/node_modules, and writes the page there as an array in page.c.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const source = dirname(fileURLToPath(import.meta.url));
const folder = resolve(process.argv[2]);
const packages = join(folder, 'node_modules');
const esbuild = createRequire(join(folder, 'package.json'))('esbuild');

// Without this, a node_modules above the sources would win, and might give the page a second three.js.
const installedPackages = {
  name: 'installed packages',
  setup(build) {
    build.onResolve({ filter: /^[@a-z][^:]*$/ }, ({ path, kind, resolveDir }) =>
      resolveDir.includes('node_modules') ? undefined : build.resolve(path, { kind, resolveDir: packages }),
    );
  },
};

const { outputFiles, metafile } = await esbuild.build({
  entryPoints: [join(source, 'src/main.tsx'), join(source, 'src/style.css')],
  outdir: folder,
  bundle: true,
  minify: true,
  write: false,
  metafile: true,
  target: 'es2022',
  legalComments: 'none',
  loader: { '.woff2': 'dataurl' },
  plugins: [installedPackages],
});

// The page is passed around on its own, so it carries the licence of each package in it.
function licences() {
  const names = Object.keys(metafile.inputs).map((file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1]);
  const notices = [...new Set(names.filter(Boolean))].sort().map((name) => {
    const file = readdirSync(join(packages, name)).find((each) => /^licen[cs]e/i.test(each));
    return `${name}\n\n${readFileSync(join(packages, name, file), 'utf8')}`;
  });
  return notices.join('\n\n').replace(/-{2,}/g, '-');
}

const output = (extension) => outputFiles.find((file) => file.path.endsWith(extension)).text;
const parts = { style: output('.css'), script: output('.js'), licences: licences() };
const page = readFileSync(join(source, 'src/page.html'), 'utf8').replace(/\/\* (\w+) \*\//g, (_, name) => parts[name]);

// MSVC takes no string this long.
const numbers = Buffer.from(page)
  .join(',')
  .replace(/(?:\d+,){40}/g, '$&\n');
writeFileSync(join(folder, 'page.c'), `const unsigned char viewer_page[] = {\n${numbers},0};\n`);
