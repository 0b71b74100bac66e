// A colour for each placement, from its value of a fact or of a data name.
import { Color } from 'three';
import type { Batch, Level } from './level';

/** Viridis without its darkest end, on which light and shade would not show. */
export const GRADIENT = ['#46327e', '#365c8d', '#277f8e', '#1fa187', '#4ac16d', '#a0da39', '#fde725'];
export const MISSING_COLOR = '#808080';
const GRADIENT_STEPS = 256;

/** Hues that are a golden angle apart never repeat, and none is the grey of a missing value. */
const nthColor = (index: number) => `hsl(${Math.round(35 + 137.508 * index) % 360}, 75%, ${[58, 46, 70][index % 3]}%)`;

/** A value for each placement of a level, or NaN. If there are texts, it is an index among them. */
export interface Column {
  values: Float64Array;
  texts: string[];
}

/** As strew_fact_values gives them. A key is two words, the low one first. */
export interface FactValues extends Column {
  keys: Uint32Array;
}

export interface Category {
  text: string;
  color: string;
  count: number;
}

export interface Coloring {
  /** Linear red, green and blue for each placement. */
  colors: Float32Array;
  /** The rest is of the placements that are shown. */
  range?: [min: number, max: number];
  categories: Category[];
  missing: number;
}

export function columnOfFact(level: Level, { keys, values, texts }: FactValues): Column {
  const column = new Float64Array(level.count).fill(Number.NaN);
  for (let row = 0; row < values.length; row++) {
    const index = level.find(keys[2 * row], keys[2 * row + 1]);
    if (index >= 0) column[index] = values[row];
  }
  return { values: column, texts };
}

const stops = GRADIENT.map((color) => new Color(color).convertLinearToSRGB());
const gradient = Array.from({ length: GRADIENT_STEPS }, (_, step) => {
  const place = (step / (GRADIENT_STEPS - 1)) * (stops.length - 1);
  const stop = Math.min(Math.floor(place), stops.length - 2);
  // Mixed in sRGB, as the legend's is.
  return new Color().lerpColors(stops[stop], stops[stop + 1], place - stop).convertSRGBToLinear();
});

function eachValue(values: Float64Array, batches: Batch[], visit: (value: number) => void): void {
  for (const { first, count } of batches) {
    for (let index = first; index < first + count; index++) if (!Number.isNaN(values[index])) visit(values[index]);
  }
}

function paint(values: Float64Array, colorOf: (value: number) => Color | undefined): Float32Array {
  const colors = new Float32Array(3 * values.length);
  const missing = new Color(MISSING_COLOR);
  for (let index = 0; index < values.length; index++) {
    ((!Number.isNaN(values[index]) && colorOf(values[index])) || missing).toArray(colors, 3 * index);
  }
  return colors;
}

function colorNumbers(values: Float64Array, shown: Batch[]): Omit<Coloring, 'missing'> {
  let [min, max] = [Infinity, -Infinity];
  eachValue(values, shown, (value) => {
    min = Math.min(min, value);
    max = Math.max(max, value);
  });
  const colors = paint(
    values,
    (value) => gradient[Math.round(((value - min) / (max - min) || 0) * (GRADIENT_STEPS - 1))],
  );
  return { colors, range: min <= max ? [min, max] : undefined, categories: [] };
}

function colorTexts({ values, texts }: Column, shown: Batch[]) {
  const categories = texts.map((text) => ({ text, color: '', count: 0 }));
  eachValue(values, shown, (index) => categories[index].count++);
  // In order of name, so that a text keeps its colour whichever placement comes first.
  const { compare } = new Intl.Collator('en', { numeric: true });
  const sorted = [...categories].sort((a, b) => compare(a.text, b.text));
  for (const [place, category] of sorted.entries()) category.color = nthColor(place);
  const palette = categories.map(({ color }) => new Color(color));
  return { colors: paint(values, (index) => palette[index]), categories: sorted.filter(({ count }) => count) };
}

/** The gradient spans the values of the batches that are shown. */
export function colorColumn(column: Column, shown: Batch[]): Coloring {
  let missing = shown.reduce((sum, { count }) => sum + count, 0);
  eachValue(column.values, shown, () => missing--);
  return { ...(column.texts.length ? colorTexts(column, shown) : colorNumbers(column.values, shown)), missing };
}
