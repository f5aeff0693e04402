// Holds what a call would remove or overwrite against what undo could not bring back.
import { posix } from 'node:path';
import type { Unrestorable } from '#host/workspaces/changes/restorable.ts';
import type { Risk } from '#shared/approvals.ts';
import type { Finding, Judgement, Target } from './scope.ts';
import { isKnown, shown } from './text.ts';

export interface Recording {
  workspace: string;
  unrestorable: Unrestorable[];
  /** What is at an absolute path now. */
  kindAt(path: string): Promise<'file' | 'folder' | null>;
}

/** The risks that may be to nothing but the workspace's files. */
const TO_FILES = new Set<Risk>(['delete', 'discard']);
/** Of one target's losses, enough to show the person. */
const MOST_NAMED = 5;

const namesOf = (path: string): string[] => (path === '' ? [] : path.split('/'));

const isPattern = (text: string): boolean => /[*?[]/.test(text) || !isKnown(text);

/** A name such as `[id].tsx` may be meant as it stands. */
function fits(pattern: string, name: string): boolean {
  if (pattern === name || !isPattern(pattern)) return pattern === name;
  const glob = shown(pattern).replaceAll(/…+/g, '*');
  // Comparing the endings first keeps a list of thousands quick.
  return name.endsWith(glob.replace(/^.*[*?\]]/s, '')) && posix.matchesGlob(name, glob);
}

/** How many of a path's first names the target stands for, or null when it is neither that path nor above it. */
function depthOfMatch(wanted: string[], anyDepth: boolean, names: string[]): number | null {
  const last = wanted.at(-1);
  if (last === undefined) return 0;
  const start = wanted.length - 1;
  if (names.length <= start || !wanted.slice(0, start).every((it, at) => fits(it, names[at] as string)))
    return null;
  // Unlike the shell's, a pattern of `find` takes in hidden names.
  const isFound = (name: string): boolean =>
    fits(last, name) || (anyDepth && isKnown(last) && fits(last, name.replace(/^\./, '')));
  const at = (anyDepth ? names.slice(start) : [names[start] as string]).findLastIndex(isFound);
  return at < 0 ? null : start + at + 1;
}

/** The path that the target would destroy in, or of, one unrestorable thing. */
async function lossOf(
  { workspace, kindAt }: Recording,
  { reach, anyDepth, source }: Target,
  path: string,
  { path: lost, reason }: Unrestorable,
): Promise<string | undefined> {
  if (reason === 'cache' || (reason === 'repository' && (reach === 'files' || path.endsWith('.lock'))))
    return undefined;
  const [wanted, names] = [namesOf(path), namesOf(lost)];
  const isFolder = reason === 'too_many' || lost === '';

  const depth = depthOfMatch(wanted, anyDepth, names);
  if (depth !== null && (reach !== 'file' || (depth === names.length && !isFolder))) {
    if (!source) return lost;
    const from = isPattern(posix.basename(source))
      ? posix.join(source, '..', ...names.slice(Math.max(depth - 1, 0)))
      : posix.join(source, ...names.slice(depth));
    return isPattern(from) || (await kindAt(from)) ? lost : undefined;
  }

  // Nothing is known of what such a folder holds, so a search that passes through it may find anything.
  const shared = Math.min(names.length, wanted.length - 1);
  const leadsIn = wanted.slice(0, shared).every((it, at) => fits(it, names[at] as string));
  if (!leadsIn || (reason === 'too_large' && !isFolder)) return undefined;
  if (shared < names.length) return anyDepth && isFolder ? lost : undefined;
  if (isPattern(path)) return path;
  const kind = await kindAt(posix.join(workspace, path));
  return kind === 'file' || (kind && reach !== 'file') ? path : undefined;
}

async function lossesOf(recording: Recording, target: Target): Promise<string[]> {
  const losses: string[] = [];
  if (target.path === null) return losses;
  for (const item of recording.unrestorable) {
    const loss = await lossOf(recording, target, target.path, item);
    if (loss !== undefined && losses.push(shown(posix.join(recording.workspace, loss))) === MOST_NAMED) break;
  }
  return losses;
}

/** Adds a finding for what would be lost for good, and marks those of the others that undo makes good. */
export async function weighLosses(recording: Recording, judgement: Judgement): Promise<Judgement> {
  const findings = [...judgement.findings];
  const targets = [...new Map(judgement.targets.map((it) => [JSON.stringify(it), it])).values()];
  for (const target of targets) {
    for (const path of await lossesOf(recording, target))
      findings.push({ risk: 'irreversible', step: target.step, path, restorable: false });
  }

  const byStep = Map.groupBy(targets, ({ step }) => step);
  const lossy = new Set(findings.flatMap(({ risk, step }) => (risk === 'irreversible' ? [step] : [])));
  const isRestorable = ({ risk, step }: Finding): boolean =>
    TO_FILES.has(risk) &&
    !lossy.has(step) &&
    (byStep.get(step)?.every(({ path }) => path !== null && isKnown(path)) ?? false);
  return { ...judgement, findings: findings.map((it) => ({ ...it, restorable: isRestorable(it) })) };
}
