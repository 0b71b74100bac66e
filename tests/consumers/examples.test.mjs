import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, SHARED, WITHOUT_SHARED, cook, filesBelow, scratchFolder } from './cook.mjs';
import { assertReadsBack } from './read-back.mjs';

const rulesets = filesBelow(path.join(ROOT, 'examples'), /(?<!\.kit|\.edits)\.jsonc$/);

test('there are examples', () => assert.ok(rulesets.length > 0));

for (const ruleset of rulesets) {
  const needsKits = /"kits"\s*:/.test(fs.readFileSync(ruleset, 'utf8'));
  const options = needsKits ? ['--set', `params.kits=${JSON.stringify(path.join(SHARED, 'kits'))}`] : [];
  test(`${path.relative(ROOT, ruleset)} is valid and reads back`, { skip: needsKits && WITHOUT_SHARED }, (context) =>
    assertReadsBack(cook(scratchFolder(context), ruleset, ...options)),
  );
}
