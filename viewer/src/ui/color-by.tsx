// The choice of what placements are coloured by, and its legend.
import { answer, type Choice, choice, coloring, facts, isWaiting } from '../color-by';
import { type Coloring, GRADIENT, MISSING_COLOR } from '../level/coloring';
import type { Level } from '../level/level';
import { formatCount, formatNumber, Legend, Section } from './controls';

const MOST_CATEGORIES = 24;
const GROUPS = { data: 'Data of the placement', fact: 'Facts of its site' };

const idOf = (each?: Choice) => (each ? `${each.source} ${each.name}` : '');

function ColorLegend({ coloring: { range, categories, missing }, unit }: { coloring: Coloring; unit?: string }) {
  const figure = (value: number) => `${formatNumber(value)} ${unit ?? ''}`.trim();
  const rows = categories.slice(0, MOST_CATEGORIES);
  const none = missing ? [{ text: 'no value', color: MISSING_COLOR, count: missing }] : [];
  const isFlat = range && range[0] === range[1];
  return (
    <>
      {range && isFlat && <Legend colors={[[figure(range[0]), GRADIENT[0]]]} />}
      {range && !isFlat && (
        <div class="gradient" style={{ '--stops': GRADIENT.join() }}>
          <span title="Minimum">{figure(range[0])}</span>
          <span title="Maximum">{figure(range[1])}</span>
        </div>
      )}
      <ul class="legend categories">
        {[...rows, ...none].map(({ text, color, count }) => (
          <li key={`${color} ${text}`}>
            <i style={{ background: color }} />
            <span class="name">{text}</span>
            <span class="count">{formatCount(count)}</span>
          </li>
        ))}
        {categories.length > rows.length && <li>and {formatCount(categories.length - rows.length)} more</li>}
      </ul>
    </>
  );
}

export function ColorBy({ level }: { level: Level }) {
  const chosen = choice.value;
  const choices: Choice[] = [
    ...level.header.data.map((name) => ({ source: 'data' as const, name })),
    ...facts.value.map(({ name }) => ({ source: 'fact' as const, name })),
  ];
  // A save may take away what was chosen, and the next bring it back.
  if (chosen && !choices.some((each) => idOf(each) === idOf(chosen))) choices.push(chosen);
  if (!choices.length) return null;
  const fact = facts.value.find(({ name }) => chosen?.source === 'fact' && name === chosen.name);
  return (
    <Section title="Colour by">
      <div class="color-by" aria-busy={isWaiting.value}>
        <select
          aria-label="Colour by"
          value={idOf(chosen)}
          onChange={({ currentTarget }) => {
            choice.value = choices.find((each) => idOf(each) === currentTarget.value);
          }}
        >
          <option value="">Nothing</option>
          {Object.entries(GROUPS).map(([source, label]) => {
            const options = choices.filter((each) => each.source === source);
            return (
              options.length > 0 && (
                <optgroup key={source} label={label}>
                  {options.map((each) => (
                    <option key={each.name} value={idOf(each)}>
                      {each.name}
                    </option>
                  ))}
                </optgroup>
              )
            );
          })}
        </select>
        {fact && <p>{fact.help.replaceAll('`', '')}</p>}
        {answer.value?.problem && <p class="warning">{answer.value.problem}</p>}
        {coloring.value && <ColorLegend coloring={coloring.value} unit={fact?.unit} />}
      </div>
    </Section>
  );
}
