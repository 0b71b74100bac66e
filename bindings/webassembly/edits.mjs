// Hand edits, as `strew edit` takes them.
/** @import { Action, Target } from './strew.js' */

// In the order of StrewAction, which glue.c checks.
const actions = ['delete', 'swap', 'nudge', 'pin', 'reroll', 'freeze', 'clear', 'undo'];
const valueCounts = { delete: 0, swap: 1, nudge: 3, turn: 1, pin: 0, reroll: 0, freeze: 0, clear: 0 };

/**
 * What glue_edit takes. `text` is an entity or an undo, and `numbers` are a nudge and a turn.
 * @typedef {{ action: number, target: string, text: string, numbers: number[] }} Request
 */

/** @type {(target: Target) => string} */
function targetText(target) {
  if (typeof target === 'string') return target;
  if (typeof target !== 'bigint') throw new TypeError('a target is a string, or a key as a bigint');
  if (BigInt.asUintN(64, target) !== target) throw new RangeError(`a key has 64 bits and no sign, not ${target}`);
  return target.toString(16).padStart(16, '0');
}

/** @type {(value: unknown) => number} */
function checkedNumber(value) {
  if (typeof value !== 'number' || !Number.isFinite(value)) throw new TypeError(`${value} is not a finite number`);
  return value;
}

/** @type {(target: Target, action: Action, values: readonly (string | number)[]) => Request} */
export function describeEdit(target, action, values) {
  const names = Object.keys(valueCounts);
  if (!names.includes(action)) throw new RangeError(`there is no action "${action}"; use one of ${names.join(', ')}`);
  const count = valueCounts[action];
  if (!Array.isArray(values) || values.length !== count)
    throw new TypeError(`${action} takes a list of ${count} value${count === 1 ? '' : 's'}`);
  const text = action === 'swap' ? values[0] : '';
  if (typeof text !== 'string') throw new TypeError(`swap takes an entity's name, not ${text}`);
  return {
    action: actions.indexOf(action === 'turn' ? 'nudge' : action),
    target: targetText(target),
    text,
    numbers: [...(action === 'nudge' ? values : [0, 0, 0]), action === 'turn' ? values[0] : 0].map(checkedNumber),
  };
}

/** @type {(undo: string) => Request} */
export function describeUndo(undo) {
  if (typeof undo !== 'string') throw new TypeError('undo takes the `undo` text of an edit');
  return { action: actions.indexOf('undo'), target: '', text: undo, numbers: [0, 0, 0, 0] };
}
