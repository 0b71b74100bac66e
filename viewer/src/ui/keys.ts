/** Whether a key is meant for a field, and not for the page. */
export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches('select, input:not([type=checkbox])');
}
