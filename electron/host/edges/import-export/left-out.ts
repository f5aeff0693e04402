import type { LeftOut } from '#shared/api/import-export.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';

/** Notes that something stays behind. */
export type Leave = (name: string, reason: Phrase) => void;

export const leaving =
  (list: LeftOut[], agent: string | null): Leave =>
  (name, reason) => {
    const group = list.find((it) => it.agent === agent && it.reason.en === reason.en);
    if (!group) list.push({ agent, names: [name], reason });
    else if (!group.names.includes(name)) group.names.push(name);
  };

/** One thing that cannot be read is listed, and does not keep the rest behind. */
export async function unlessUnreadable<T>(
  leave: Leave,
  name: string,
  read: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    const { en, zh } = phraseOf(error);
    leave(name, { en: `Could not be read: ${en}`, zh: `无法读取：${zh}` });
    return undefined;
  }
}
