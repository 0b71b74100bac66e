// The server and the watcher, without a browser.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { test } from 'node:test';
import { STREW, startServer, startStrew } from './browser.mjs';
import { hashOf, proofFor, scratchFolder, yard } from './fixture.mjs';

async function serve(context) {
  const folder = scratchFolder(context);
  const { port, secret, stop } = await startServer(folder.save('level.jsonc', yard()));
  context.after(stop);
  const own = await proofFor({ port, secret });
  // Unlike fetch, this sends a path and a Host header as they are given.
  const send = (method, path, headers = {}, body = '') =>
    new Promise((resolve, reject) => {
      const options = { host: '127.0.0.1', port, method, path, headers };
      request(options, (response) => resolve(response.resume()))
        .on('error', reject)
        .end(body);
    });
  return { ...folder, port, own, send, status: async (...what) => (await send(...what)).statusCode };
}

test('it listens on loopback only', { skip: !existsSync('/proc/net/tcp') }, async (context) => {
  const { port } = await serve(context);
  const suffix = `:${Number(port).toString(16).toUpperCase().padStart(4, '0')}`;
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(existsSync).map((file) => readFileSync(file, 'utf8'));
  const rows = tables.flatMap((table) => table.split('\n')).map((row) => row.trim().split(/\s+/));
  const listening = rows.filter(([, local, , state]) => state === '0A' && local.endsWith(suffix));
  assert.deepEqual(
    listening.map(([, local]) => local),
    [`0100007F${suffix}`],
  );
});

test('it serves the page and no file', async (context) => {
  const { status, path, own } = await serve(context);
  assert.equal(await status('GET', '/'), 200);
  for (const file of [
    '/level.jsonc',
    '/../level.jsonc',
    '/%2e%2e/level.jsonc',
    encodeURI(path('level.jsonc')),
    '/cook',
  ]) {
    assert.equal(await status('GET', file, own), 404, file);
  }
  for (const method of ['PUT', 'DELETE', 'PROPFIND']) assert.equal(await status(method, '/level.jsonc', own), 404);
});

test('it refuses other hosts and origins', async (context) => {
  const { status, send, port, own } = await serve(context);
  assert.equal(await status('POST', '/cook', own), 200);
  assert.equal(
    await status('POST', '/cook', { ...own, Host: `localhost:${port}`, Origin: `http://localhost:${port}` }),
    200,
  );
  for (const Host of [`other.example:${port}`, `localhost.example:${port}`, '127.0.0.1:1', 'localhost']) {
    assert.equal(await status('GET', '/', { Host }), 403, Host);
  }
  for (const route of ['/cook', '/changes', '/why', '/facts', '/fact', '/edit']) {
    assert.equal(await status('POST', route), 403);
    for (const Origin of ['http://other.example', 'null', 'http://127.0.0.1:1']) {
      assert.equal(await status('POST', route, { ...own, Origin }), 403, Origin);
    }
  }
  const preflight = await send('OPTIONS', '/cook', {
    Origin: 'http://other.example',
    'Access-Control-Request-Method': 'POST',
  });
  assert.equal(preflight.statusCode, 403);
  assert.equal(preflight.headers['access-control-allow-origin'], undefined);
});

test('a request cannot point a param at a file', async (context) => {
  const { status, own } = await serve(context);
  const cook = (fields) => status('POST', '/cook', own, new URLSearchParams(fields).toString());
  assert.equal(await cook({ param: 'litter=0.25', seed: '4' }), 200);
  for (const param of ['litter="box.glb"', 'litter=box.glb', 'litter=1\ninclude=2', 'litter']) {
    assert.equal(await cook({ param }), 400, param);
  }
  assert.equal(await cook({ seed: '1.5' }), 400);
});

test('a missing ruleset and a port in use are errors', async (context) => {
  const { port, path } = await serve(context);
  const view = (...words) => spawnSync(STREW, ['view', ...words, '--no-open'], { encoding: 'utf8', timeout: 60_000 });
  const [missing, taken] = [view(path('none.jsonc')), view(path('level.jsonc'), '--port', port)];
  assert.deepEqual([missing.status, taken.status], [1, 1]);
  assert.match(missing.stderr, /cannot read .*none\.jsonc/);
  assert.match(taken.stderr, /cannot listen on port/);
});

test('cook --watch writes again after each save, and outlasts errors', async (context) => {
  const { path, save, saveMesh } = scratchFolder(context);
  const ruleset = yard();
  const file = save('level.jsonc', ruleset);
  const { printed, stop } = startStrew(['cook', file, '-o', path('level.json'), '--watch']);
  context.after(stop);
  const written = () => JSON.parse(readFileSync(path('level.json'), 'utf8'));
  const cooked = async () => {
    await printed(new RegExp(`hash ${hashOf(file)}`));
    assert.equal(written().hash, hashOf(file));
  };
  await cooked();
  save('level.jsonc', { ...ruleset, seed: 2 });
  await cooked();

  const good = written();
  ruleset.entities.crate = { kind: 'decor', mesh: 'crate.glb' };
  save('level.jsonc', ruleset);
  await printed(/crate\.glb[\s\S]*nothing was written/);
  assert.deepEqual(written(), good);
  saveMesh('crate.glb', [1, 1, 1], '#ff0000');
  await cooked();
  saveMesh('crate.glb', [1, 3, 1], '#ff0000');
  await cooked();
  assert.deepEqual(written().entities.crate.size, [1, 3, 1]);
});
