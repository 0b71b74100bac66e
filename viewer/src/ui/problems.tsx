// Errors, which show over the last good level, and warnings, which wait to be opened.
import { signal } from '@preact/signals';
import { CircleAlert, TriangleAlert } from 'lucide-preact';
import * as state from '../state';

export const showsWarnings = signal(false);

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function Problem({ text }: { text: string }) {
  const [headline, ...excerpt] = text.trimEnd().split('\n');
  const [, place, message] = /^(?:(.*?): )?(?:error|warning): (.*)$/.exec(headline) ?? ['', '', headline];
  return (
    <li>
      {place && <code>{place}</code>}
      <p>{message}</p>
      {excerpt.length > 0 && <pre>{excerpt.join('\n')}</pre>}
    </li>
  );
}

export function Problems() {
  const errors = state.diagnostics.value.filter((each) => each.error);
  const shown = errors.length ? errors : showsWarnings.value ? state.diagnostics.value : [];
  if (!shown.length) return null;
  return (
    <div class={errors.length ? 'problems error' : 'problems warning'} role="alert">
      <header>
        {errors.length ? <CircleAlert size={16} /> : <TriangleAlert size={16} />}
        <b>{plural(shown.length, errors.length ? 'error' : 'warning')}</b>
        {errors.length > 0 && state.level.value && <span>Showing the last level that cooked</span>}
      </header>
      <ul>
        {shown.map(({ text }) => (
          <Problem key={text} text={text} />
        ))}
      </ul>
    </div>
  );
}
