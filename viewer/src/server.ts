// Requests to the server of cli/view/server.c. cli/view/access.h says why they carry a proof, and never the secret.

const FORBIDDEN = 403;
const PROOF_BYTES = 16;

/** The server heard the request, did nothing, and gives this reason. */
export class Refusal extends Error {}

/** The server does not take this page's secret. */
export class Stranger extends Error {}

const secretIn = (hash: string) => /^#([0-9a-f]{32})\b/.exec(hash)?.[1];
const secret = secretIn(location.hash);

export const hasSecret = secret !== undefined;

/** Another ruleset's address may differ only after the "#", for which a browser loads nothing. */
export function reloadForAnotherSecret(): void {
  addEventListener('hashchange', () => secretIn(location.hash) !== secret && location.reload());
}

async function prove(key: string): Promise<string> {
  const challenge = await (await fetch('challenge')).text();
  const encoder = new TextEncoder();
  const method = { name: 'HMAC', hash: 'SHA-256' };
  const signer = await crypto.subtle.importKey('raw', encoder.encode(key), method, false, ['sign']);
  const signature = await crypto.subtle.sign(method, signer, encoder.encode(`${challenge}:${location.port || 80}`));
  return [...new Uint8Array(signature, 0, PROOF_BYTES)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

let proof: string | undefined;

/** Throws a Refusal or a Stranger, or whatever the browser throws if there is no answer. */
export async function post(route: string, body: URLSearchParams): Promise<Response> {
  if (!secret) throw new Stranger('this address lacks its secret');
  const send = (sent: string) => fetch(route, { method: 'POST', body, headers: { 'X-Strew-Proof': sent } });
  let response = proof ? await send(proof) : undefined;
  // A server that was started again has another challenge.
  if (!response || response.status === FORBIDDEN) {
    proof = await prove(secret);
    response = await send(proof);
  }
  if (response.status === FORBIDDEN) throw new Stranger('the server at this address is not this page’s own');
  if (!response.ok) throw new Refusal((await response.text()).trim());
  return response;
}
