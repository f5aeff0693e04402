import type { Command } from './command.ts';

/** What a feature folder's `commands.ts` (or `.tsx`) may export. */
interface CommandSource {
  /** What can be done now. */
  commands?(): Command[];
  /** What the typed words find, such as tasks or conversations. */
  search?(query: string): Promise<Command[]>;
}

const sources = Object.values(import.meta.glob<CommandSource>('../*/commands.{ts,tsx}', { eager: true }));

export const allCommands = (): Command[] => sources.flatMap((source) => source.commands?.() ?? []);

/** A source that fails leaves the others' results standing. */
export async function searchAll(query: string): Promise<Command[]> {
  const results = await Promise.allSettled(sources.map(async (source) => source.search?.(query) ?? []));
  return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
}
