// What `strew why` says of the selection, and of all else at its address.
import { MousePointerClick, Undo2 } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { edit } from '../edits';
import { ask } from '../session';
import * as state from '../state';
import { Button, Fact, Fold, Section } from './controls';

/** One rule at one site. */
export interface Sighting {
  key: string;
  rule: string;
  entity: string;
  address: string;
  placed: boolean;
  reason: string;
  facts: [name: string, text: string][];
}

interface Answer {
  target?: string;
  sightings?: Sighting[];
  problem?: string;
}

/** Asks again after each cook, and meanwhile keeps the last answer about the same target. */
export function useWhy(target: string | undefined): Answer {
  const [answer, setAnswer] = useState<Answer>({});
  const level = state.level.value;
  useEffect(() => {
    if (!target) return undefined;
    let isWanted = true;
    void ask('why', { target })
      .then(async (response) => ({ sightings: await response.json() }))
      .catch((error) => ({ problem: state.messageOf(error) }))
      .then((result) => isWanted && setAnswer({ target, ...result }));
    return () => {
      isWanted = false;
    };
  }, [target, level]);
  return answer.target === target ? answer : {};
}

/** A place is shown without its folders. */
const shorten = (text: string) => text.replace(/^(?:.*[\\/]|[^,]*, )?([^\\/]*:\d+)$/, '$1');
const NAMES: Record<string, string> = { rule: 'Source', select: 'Selected', edit: 'Hand edit' };

export function Why({ sighting, problem }: { sighting?: Sighting; problem?: string }) {
  const facts = sighting?.facts.filter(([name]) => name !== 'position') ?? [];
  return (
    <Section title="Why it is here">
      {problem && <p>{problem}</p>}
      <dl>
        {facts.map(([name, text]) => (
          <Fact key={name + text} name={NAMES[name] ?? name[0].toUpperCase() + name.slice(1)}>
            {name === 'rule' || name === 'edit' ? <code title={text}>{shorten(text)}</code> : text}
          </Fact>
        ))}
      </dl>
    </Section>
  );
}

function Others({ sighting: own }: { sighting: Sighting }) {
  const { sightings, problem } = useWhy(own.address);
  const others = sightings?.filter((each) => each.key !== own.key);
  if (!others?.length) return <p>{problem ?? (others ? 'No other rule has a site here.' : '…')}</p>;
  return (
    <ul class="sightings">
      {others.map(({ key, rule, entity, address, placed, reason, facts }) => (
        <li key={key + rule}>
          <span>
            {rule} {address !== own.address && <code class="count">{address}</code>}
            <small>{placed ? `places ${entity}` : `nothing: ${reason}`}</small>
          </span>
          {placed && (
            <Button
              icon={MousePointerClick}
              name={`Select ${entity}`}
              onClick={() => (state.selectedKey.value = key)}
            />
          )}
          {!placed && facts.some(([name]) => name === 'edit') && (
            <Button icon={Undo2} name={`Clear the edit of ${rule}`} onClick={() => edit('clear', key)} />
          )}
        </li>
      ))}
    </ul>
  );
}

export function Neighbours({ sighting }: { sighting: Sighting }) {
  // A scattered point is named by its position, which no other rule shares.
  if (sighting.address.startsWith('x ')) return null;
  return (
    <Fold title="Others at this address">
      <Others sighting={sighting} />
    </Fold>
  );
}
