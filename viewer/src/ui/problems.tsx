// What is wrong, over the level. Warnings wait to be opened, unless they are about hand edits.
import { signal, useSignal } from '@preact/signals';
import { ChevronDown, ChevronUp, CircleAlert, TriangleAlert, X } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import type { Diagnostic } from '../diagnostics';
import { dismissEditWarnings, editWarnings, homeSeeds } from '../edit-warnings';
import { offerLayout } from '../edits';
import { hasSecret } from '../server';
import * as state from '../state';
import { Button } from './controls';
import { OfferButton } from './notice-bar';

/** A new layout can lose thousands of edits at once. */
const MOST_EDIT_WARNINGS = 3;
const MOST_OFFERS = 3;

export const showsWarnings = signal(false);

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

interface PanelProps {
  isError?: boolean;
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

function Panel({ isError, title, aside, children }: PanelProps) {
  return (
    <div class={isError ? 'problems error' : 'problems warning'} role="alert">
      <header>
        {isError ? <CircleAlert size={16} /> : <TriangleAlert size={16} />}
        <b>{title}</b>
        {aside && <div class="aside">{aside}</div>}
      </header>
      <ul>{children}</ul>
    </div>
  );
}

function item({ place, message, excerpt }: Diagnostic) {
  return (
    <li key={place + message}>
      {place && <code>{place}</code>}
      <p>{message}</p>
      {excerpt && <pre>{excerpt}</pre>}
    </li>
  );
}

function ShutOut() {
  const advice = hasSecret
    ? 'It shows another ruleset, or has another secret, so this page can neither see nor edit its level. To go on here, start strew view with this page’s ruleset again. To see the other level, open the address that was printed for it.'
    : 'Open the whole address that strew view printed, with the part after the #.';
  return (
    <Panel isError title={hasSecret ? 'Another server has this address' : 'This address lacks its secret'}>
      <li>
        <p>{advice}</p>
      </li>
    </Panel>
  );
}

function EditWarnings() {
  const warnings = editWarnings.value;
  if (!warnings.length) return null;
  const offers = homeSeeds.value.slice(0, MOST_OFFERS).map(offerLayout);
  const unlisted = warnings.length - MOST_EDIT_WARNINGS;
  return (
    <Panel
      title={`${plural(warnings.length, 'warning')} about hand edits`}
      aside={<Button icon={X} name="Dismiss the warnings" onClick={dismissEditWarnings} />}
    >
      {offers.length > 0 && (
        <li class="offers">
          <p>This seed has another layout.</p>
          {offers.map((offer) => (
            <OfferButton key={offer.name} offer={offer} />
          ))}
        </li>
      )}
      {warnings.slice(0, MOST_EDIT_WARNINGS).map((warning) => item({ ...warning, excerpt: '' }))}
      {unlisted > 0 && <li>And {unlisted} more, which the button in the status bar lists.</li>}
    </Panel>
  );
}

function shownInstead(): string {
  const level = state.level.value;
  if (!level) return '';
  if (!state.isOutdated.value) return 'Showing as much as could be cooked';
  return level.failure ? 'Showing an earlier cook, which failed too' : 'Showing the last level that cooked';
}

/** They can be folded away, as they may cover the place that they are about. */
function Errors({ errors }: { errors: Diagnostic[] }) {
  const isFolded = useSignal(false);
  const toggle = () => {
    isFolded.value = !isFolded.value;
  };
  const [icon, name] = isFolded.value ? [ChevronUp, 'Unfold the errors'] : [ChevronDown, 'Fold the errors'];
  const aside = (
    <>
      {shownInstead()}
      <Button icon={icon} name={name} onClick={toggle} />
    </>
  );
  return (
    <Panel isError title={plural(errors.length, 'error')} aside={aside}>
      {!isFolded.value && errors.map(item)}
    </Panel>
  );
}

export function Problems() {
  if (state.connection.value === 'refused') return <ShutOut />;
  const all = state.diagnostics.value;
  const errors = all.filter((each) => each.error);
  if (errors.length) return <Errors key={errors[0].place} errors={errors} />;
  return (
    <>
      {showsWarnings.value && all.length > 0 && <Panel title={plural(all.length, 'warning')}>{all.map(item)}</Panel>}
      <EditWarnings />
    </>
  );
}
