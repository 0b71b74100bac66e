// The one line that answers what the user has just done.
import { signal } from '@preact/signals';
import type { LucideIcon } from 'lucide-preact';

const ERROR_MILLISECONDS = 10_000;
const LEAST_MILLISECONDS = 2500;
const MILLISECONDS_A_LETTER = 60;

export interface Offer {
  icon: LucideIcon;
  name: string;
  accept: () => void;
}

export interface Notice {
  text: string;
  isError?: boolean;
  offer?: Offer;
}

export const notice = signal<Notice | undefined>(undefined);

/** Without an argument, whichever is shown. */
export function dismiss(shown = notice.peek()): void {
  if (notice.peek() === shown) notice.value = undefined;
}

/** One with an offer stays until it is answered or replaced. */
export function notify(shown: Notice): void {
  notice.value = shown;
  if (shown.offer) return;
  const reading = MILLISECONDS_A_LETTER * shown.text.length;
  setTimeout(() => dismiss(shown), Math.max(reading, shown.isError ? ERROR_MILLISECONDS : LEAST_MILLISECONDS));
}
