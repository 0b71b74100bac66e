// A control for each of the ruleset's params. They change the preview and leave the file alone.
import { RotateCcw } from 'lucide-preact';
import { useRef } from 'preact/hooks';
import type { Value } from '../level/preview';
import * as state from '../state';
import { Button, CopyButton, NumberField, Section } from './controls';

interface ControlProps<Kind extends Value = Value> {
  name: string;
  value: Kind;
  /** What the ruleset says. */
  written: Value;
  onSet: (value: Value) => void;
}

/** A ruleset states no range, so one is guessed: a fraction stays within 0 to 1, and a whole number stays whole. */
function rangeAround(written: number): { min: number; max: number; step: number } {
  const size = Math.abs(written);
  const power = 10 ** Math.floor(Math.log10(size || 1));
  const isWhole = Number.isInteger(written) && size > 1;
  const max = size >= 0.05 && size < 1 ? 1 : size === 0 ? 1 : Math.ceil((3 * size) / power) * power;
  const step = isWhole || size === 1 ? Math.max(1, power / 100) : Math.min(power / 10, 0.01 * max);
  return { min: written < 0 ? -max : 0, max, step: Number(step.toPrecision(1)) };
}

function Slider({ name, value, written, onSet }: ControlProps<number>) {
  const { min, max, step } = rangeAround(typeof written === 'number' ? written : value);
  const [least, most] = [Math.min(min, value), Math.max(max, value)];
  return (
    <div class="slider">
      <input
        type="range"
        aria-label={`${name} slider`}
        {...{ min: least, max: most, step, value }}
        style={{ '--filled': `${(100 * (value - least)) / (most - least)}%` }}
        onInput={(event) => onSet(event.currentTarget.valueAsNumber)}
      />
      <NumberField {...{ name, value }} onEnter={onSet} />
    </div>
  );
}

function Control({ name, value, written, onSet }: ControlProps) {
  if (typeof value === 'number') return <Slider {...{ name, value, written, onSet }} />;
  if (typeof value === 'boolean') {
    return <input type="checkbox" class="switch" aria-label={name} checked={value} onChange={() => onSet(!value)} />;
  }
  if (typeof value === 'string' && /^#[0-9a-f]{6}$/i.test(value)) {
    return <input type="color" aria-label={name} value={value} onInput={(event) => onSet(event.currentTarget.value)} />;
  }
  if (Array.isArray(value) && value.length <= 4 && value.every((item) => typeof item === 'number')) {
    const sliders = value.map((item, index) => (
      <Slider
        key={index}
        name={`${name} ${index + 1}`}
        value={item}
        written={Array.isArray(written) ? written[index] : item}
        onSet={(changed) => onSet((value as Value[]).with(index, changed))}
      />
    ));
    return <>{sliders}</>;
  }
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return <code title={text}>{text}</code>;
}

export function Params({ values }: { values: Record<string, Value> }) {
  const written = useRef(new Map<string, Value>()).current;
  const asked = state.params.value;
  const names = [...new Set([...Object.keys(values), ...Object.keys(asked)])];
  if (!names.length) return null;
  const options = Object.entries(asked).map(
    ([name, value]) => `--set "params.${name}=${JSON.stringify(value).replaceAll('"', '')}"`,
  );
  return (
    <Section title="Params" action={options.length > 0 && <CopyButton what="as options" text={options.join(' ')} />}>
      {names.map((name) => {
        const isSet = Object.hasOwn(asked, name);
        if (!isSet && !state.isCooking.value) written.set(name, values[name]);
        const reset = () => {
          state.params.value = Object.fromEntries(Object.entries(asked).filter(([other]) => other !== name));
        };
        const onSet = (value: Value) => {
          state.params.value = { ...asked, [name]: value };
        };
        const original = written.get(name) ?? values[name];
        return (
          <div key={name} class={isSet ? 'param set' : 'param'}>
            <span class="name">{name}</span>
            {isSet && <Button icon={RotateCcw} name={`Reset ${name}`} onClick={reset} />}
            <Control {...{ name, onSet }} value={isSet ? asked[name] : original} written={original} />
          </div>
        );
      })}
    </Section>
  );
}
