import type { ToolGate } from '../runs/gates.ts';
import { maskIn } from './mask.ts';

/** The parameters whose text ends up in a file. */
const WRITTEN = new Map([
  ['write_file', ['content']],
  ['patch', ['old_string', 'new_string']],
  ['skill_manage', ['content', 'new_string']],
]);

/** An agent that has read a file sees masks in it. Saving those would destroy the secrets that they stand for. */
export const keepMasksOut: ToolGate = ({ host }, name, args) => {
  const text = WRITTEN.get(name)?.map((parameter) => (args as Record<string, string | undefined>)[parameter]);
  const mask = text && maskIn(host.profiles, text.join('\n'));
  if (!mask) return undefined;
  return {
    text: `Not written: ${mask} only stands for a secret that is hidden from you. Leave that text alone and patch around it, or have the program read the secret from its environment.`,
    isError: true,
  };
};
