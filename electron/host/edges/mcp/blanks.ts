// What a README leaves for its reader to fill in. Each blank becomes a secret that is still missing, which the server's
// status then names.
import { homedir } from 'node:os';

/** The server's own, so that what is left to fill in is never filled with a key that is there for something else. */
const secretFor = (server: string, key: string): string =>
  `\${${`MCP_${server}_${key}`.toUpperCase().replaceAll(/\W+/g, '_')}}`;

/** Other programs' variables, as Troupe's. */
const withVariables = (server: string, text: string): string =>
  text
    .replaceAll(/\$\{workspace(Folder|Root)\}/g, '.')
    .replaceAll('${userHome}', homedir)
    .replaceAll(/\$?\{env:(\w+)\}/g, '${$1}')
    .replaceAll(/\$\{input:([^}]+)\}/g, (_, id: string) => secretFor(server, id))
    .replaceAll(/\$\{(\w+):-([^}]*)\}/g, (_, name: string, usual: string) => usual || `\${${name}}`);

/** A whole value, such as `<TOKEN>` or `your-api-key`. */
const WHOLE = /^(Bearer )?(?:<[^<>]+>|your[-_ ][\w -]+|[\w-]+[-_]here|\$(\w+))$/i;

/** A part of one, as in `--key=YOUR_KEY` or `postgres://<user>@host`. */
const PART = /<\w[\w -]*>|(?<=^|[=: ])(?:your[-_][\w-]+|[\w-]+[-_]here)(?=$|[&@ ])/gi;
const VARIABLE = /(?<=^|[= ])\$([A-Z_][A-Z\d_]*)(?=$|[/&])/g;

/** A script for a shell or an interpreter has its own uses for `<` and `$`. */
const isScript = (text: string, flag = ''): boolean => /^(-[a-z]*c|-e|\/c)$/.test(flag) && /[\s(]/.test(text);

export interface Blanks {
  /** A command line, or an address by itself. */
  inWords(words: string[]): string[];
  /** Variables or headers, whose blanks are named after their keys. */
  inPairs(pairs: Record<string, string>): Record<string, string>;
}

export function blanksOf(server: string): Blanks {
  const seen: string[] = [];

  /** Two blanks with the same words may want different values, so the second is numbered. */
  function named(blank: string): string {
    const name = blank.toLowerCase().replaceAll(/^<?(your[-_ ])?|([-_ ]here)?>?$/g, '');
    const count = seen.filter((it) => it === name).length + 1;
    seen.push(name);
    const numbered = count === 1 ? name : `${name}_${count}`;
    // By that ending its value is known to be no key, and is not hidden from the agent.
    const isPlace = /(?<![a-z])(path|dir|directory|folder)(?![a-z])/.test(name);
    return secretFor(server, isPlace ? numbered.replace(/(?<!path|dir)$/, '_path') : numbered);
  }

  return {
    inWords: (words) =>
      words.map((word, at) => {
        const text = withVariables(server, word);
        return isScript(text, words[at - 1])
          ? text
          : text.replaceAll(PART, named).replaceAll(VARIABLE, '${$1}');
      }),
    inPairs: (pairs) =>
      Object.fromEntries(
        Object.entries(pairs).map(([key, value]) => [
          key,
          withVariables(server, value)
            .replace(
              WHOLE,
              (_, scheme = '', variable?: string) =>
                scheme + (variable ? `\${${variable}}` : secretFor(server, key)),
            )
            .replaceAll(PART, named),
        ]),
      ),
  };
}
