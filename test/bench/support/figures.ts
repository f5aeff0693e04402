// Taking a figure, and printing it beside what it is held against.

export const median = (samples: number[]): number => samples.toSorted((a, b) => a - b)[samples.length >> 1]!;

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each measure. They take turns, so that a busy moment falls on all alike, after one unused round. */
export async function medians<Name extends string>(
  rounds: number,
  measures: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const series = Object.entries<() => Promise<number>>(measures).map(([name, take]) => ({
    name,
    take,
    samples: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { take, samples } of series) samples.push(await take());
  }
  return Object.fromEntries(series.map(({ name, samples }) => [name, median(samples.slice(1))])) as never;
}

const shown = (value: number): string => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);

function print(measure: string, figure: string, against: string, holds?: boolean): void {
  const verdict = holds === undefined ? '' : holds ? '  holds' : '  MISSED';
  console.log(`${measure.padEnd(52)}${figure.padStart(10)}  ${against}${verdict}`);
}

/** One figure against another. `target` is the greatest ratio that holds. */
export function compare(
  measure: string,
  value: number,
  [name, floor]: [string, number],
  target?: number,
  unit = 'ms',
): void {
  const ratio = value / floor;
  const against = `${ratio.toFixed(2)}× ${name} (${shown(floor)} ${unit})`;
  if (target === undefined) print(measure, `${shown(value)} ${unit}`, against);
  else print(measure, `${shown(value)} ${unit}`, `${against}, target ≤ ${target}×`, ratio <= target);
}

export function limit(measure: string, value: number, unit: string, most: number): void {
  const figure = Number.isInteger(value) ? value : shown(value);
  print(measure, `${figure} ${unit}`.trim(), `target ≤ ${`${most} ${unit}`.trim()}`, value <= most);
}
