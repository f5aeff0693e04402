// Git's rules, folder by folder. They only decide what is recorded last, so git itself need not be there.
import type { Ignore } from 'ignore';
import { type Item, repositoryAt } from '#host/state/changes/entry.ts';

interface Rules {
  all: Ignore;
  /** No rule matches a path that this does not. */
  hint: RegExp;
}

/** The longest piece of plain text in a pattern, which every path that it matches must hold. */
const textIn = (pattern: string): string =>
  pattern
    .replaceAll(/\\.?/gs, '*')
    .replace(/\[.*/s, (rest) => `*${rest.includes(']') ? rest.slice(rest.lastIndexOf(']')) : ''}`)
    .split(/[^\w.~#$@\P{ASCII}-]|[\s\uFEFF]/u)
    .reduce((longest, piece) => (piece.length > longest.length ? piece : longest));

/** Trying each rule on each path would take most of a large folder's survey. */
function hintOf(text: string): RegExp {
  const patterns = text.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith('#'));
  return new RegExp(patterns.map((it) => textIn(it).replaceAll(/[.$]/g, '\\$&')).join('|'));
}

export interface IgnoreRules {
  /** `texts` are those of the folder's files of rules, the strongest last. */
  learn(folder: string, texts: string[]): Promise<void>;
  ignores(item: Item): boolean;
}

export function ignoreRules(): IgnoreRules {
  const byFolder = new Map<string, Rules>();
  return {
    async learn(folder, texts) {
      if (texts.length === 0) return void byFolder.delete(folder);
      const { default: ignore } = await import('ignore');
      const text = texts.join('\n');
      const all = ignore({ allowRelativePaths: true, ignorecase: false }).add(text);
      byFolder.set(folder, { all, hint: hintOf(text) });
    },
    ignores([path, { kind }]) {
      if (byFolder.size === 0 || repositoryAt(path)) return false;
      for (let end = path.length; end > 0;) {
        end = path.lastIndexOf('/', end - 1);
        const rules = byFolder.get(path.slice(0, Math.max(end, 0)));
        const inner = path.slice(end + 1);
        if (!rules?.hint.test(inner)) continue;
        const { ignored, unignored } = rules.all.test(kind === 'folder' ? `${inner}/` : inner);
        if (ignored || unignored) return ignored;
      }
      return false;
    },
  };
}
