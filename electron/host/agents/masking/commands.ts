// A command that is stored, such as a check, has to work with no key in it. So each key is sealed: it is replaced by a
// reference, and put back when the command runs.
import { hash } from 'node:crypto';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { Refusal } from '#shared/refusal.ts';
import { everySavedSpelling, savedSecrets } from './known.ts';
import { maskFor, percentEncoded, replaceSpellings, type Spelling } from './spellings.ts';

const REFERENCE = /\[secret:([^\]#]+)#([\da-f]{4})]/g;

/** Tells apart the values and spellings that share a name. It is too short to guess a password by. */
const tagOf = (text: string): string => hash('sha256', text).slice(0, 4);

export const sealWith = (secrets: Spelling[], command: string): string =>
  replaceSpellings(command, secrets, ({ name, text }, encoded) => {
    // An address that is encoded in part would not work encoded whole. The key inside it is sealed by itself.
    if (encoded && /:\/\/|^:.*@$/.test(text)) return undefined;
    return maskFor(`${name}#${tagOf(encoded ? percentEncoded(text) : text)}`);
  });

export const sealCommand = (profiles: Profiles, command: string): string =>
  sealWith(savedSecrets(profiles), command);

/** For a command that an agent hands in: it could have copied a reference, to use a key that it was not given. */
export const withoutReferences = (command: string): string =>
  command.replaceAll(REFERENCE, (_, name: string) => maskFor(name));

/** Only for a command that the person wrote, or that has been through `withoutReferences`. */
export const unsealCommand = (profiles: Profiles, command: string): string =>
  command.replaceAll(REFERENCE, (_, name: string, tag: string) => {
    const value = everySavedSpelling(profiles)
      .filter((secret) => secret.name === name)
      .flatMap(({ text }) => [text, percentEncoded(text)])
      .find((text) => tagOf(text) === tag);
    if (value !== undefined) return value;
    throw new Refusal(
      `The command uses the secret ${name}, which has been changed or removed since. The person has to write the command again.`,
      `该命令用到的密钥 ${name} 已被更改或删除。请重新填写这条命令。`,
    );
  });
