// The small controls that the panels are made of.
import { type Signal, useSignal } from '@preact/signals';
import { ChevronRight, Copy, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { notify } from '../notice';
import { messageOf } from '../state';

export const formatCount = (count: number) => count.toLocaleString('en');
export const formatNumber = (value: number, digits = 3) => String(Number(value.toFixed(digits)));
export const formatSize = (size: Iterable<number>) => `${[...size].map((each) => formatNumber(each, 2)).join(' × ')} m`;

interface ButtonProps {
  icon: LucideIcon;
  /** Its name, which is written on it if `labelled`. */
  name: string;
  hint?: string;
  labelled?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

export function Button({ icon: Icon, name, hint, labelled, pressed, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={labelled ? 'labelled' : 'plain'}
      title={hint ? `${name} (${hint})` : name}
      aria-label={name}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon size={15} />
      {labelled && <span>{name}</span>}
    </button>
  );
}

export function Segments<Choice>({
  signal,
  choices,
}: {
  signal: Signal<Choice>;
  choices: [Choice, string, LucideIcon, string?][];
}) {
  return (
    <div class="segments">
      {choices.map(([choice, name, icon, hint]) => (
        <Button
          key={name}
          {...{ icon, name, hint }}
          labelled
          pressed={signal.value === choice}
          onClick={() => {
            signal.value = choice;
          }}
        />
      ))}
    </div>
  );
}

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section aria-label={title}>
      <h2>
        {title}
        {action}
      </h2>
      {children}
    </section>
  );
}

/** A section whose content is made only once it is opened. */
export function Fold({
  title,
  open = false,
  children,
}: {
  title: string;
  open?: boolean;
  children: ComponentChildren;
}) {
  const isOpen = useSignal(open);
  const toggle = () => {
    isOpen.value = !isOpen.value;
  };
  return (
    <section aria-label={title} class="fold">
      <h2>
        <button type="button" aria-expanded={isOpen.value} onClick={toggle}>
          {title}
          <ChevronRight size={14} />
        </button>
      </h2>
      {isOpen.value && children}
    </section>
  );
}

export function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <div class="fact">
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

interface SwitchProps {
  name: string;
  icon?: LucideIcon;
  checked: boolean;
  onToggle: () => void;
}

export function Switch({ name, icon: Icon, checked, onToggle }: SwitchProps) {
  return (
    <label class="row">
      {Icon && <Icon size={15} />}
      <span class="name">{name}</span>
      <input type="checkbox" class="switch" checked={checked} onChange={onToggle} />
    </label>
  );
}

export const bound = (signal: Signal<boolean>) => ({
  checked: signal.value,
  onToggle: () => {
    signal.value = !signal.value;
  },
});

export function Legend({ colors }: { colors: Iterable<[name: string, color: string]> }) {
  return (
    <div class="legend">
      {[...colors].map(([name, color]) => (
        <span key={name}>
          <i style={{ background: color }} />
          {name}
        </span>
      ))}
    </div>
  );
}

export function CopyButton({ what, text }: { what: string; text: string }) {
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => notify({ text: `Copied ${text}` }),
      (error) => notify({ text: `Cannot copy: ${messageOf(error)}`, isError: true }),
    );
  return <Button icon={Copy} name={`Copy ${what}`} onClick={copy} />;
}

export function NumberField({
  name,
  value,
  step,
  onEnter,
}: {
  name: string;
  value: number;
  step?: number;
  onEnter: (value: number) => void;
}) {
  return (
    <input
      // Anything else that redraws the panel must leave half-typed text alone.
      key={value}
      type="number"
      aria-label={name}
      step={step ?? 'any'}
      defaultValue={String(value)}
      onChange={({ currentTarget: field }) => {
        if (Number.isFinite(field.valueAsNumber)) onEnter(field.valueAsNumber);
        else field.value = String(value);
      }}
    />
  );
}
