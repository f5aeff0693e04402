// What an agent does to its skills is logged, and what it replaces is kept in the trash, so that it can be undone.
import { hash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { trashDir } from '#host/agents/profiles/layout.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Conversation, History } from '#host/state/sessions/histories.ts';
import { dropSkillChange, logSkillChange, type SkillChange } from '#host/state/sessions/memory-log.ts';
import { SKILL_FILE } from '#shared/skill.ts';
import { skillsDir } from './library.ts';

/** Whose skills are changed. With a `conversation`, that chat or task is the author; otherwise the person is. */
export interface SkillEditor {
  profiles: Profiles;
  profile: string;
  conversation?: Conversation;
}

const placeInTrash = ({ home }: Profiles, path: string): string =>
  join(mkdtempSync(join(trashDir(home), 'skill-')), basename(path));

/** Moves a skill's folder or file to the home's trash, and returns where it now is. */
export function moveToTrash(profiles: Profiles, path: string): string {
  const target = placeInTrash(profiles, path);
  renameSync(path, target);
  profiles.changed();
  return target;
}

/** Null when nothing is there. */
function hashOf(path: string): string | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return null;
  return stats.isFile() ? hash('sha256', readFileSync(path)) : 'folder';
}

function log(
  { profiles, profile, conversation }: SkillEditor,
  skill: string,
  path: string,
  kept?: string,
): void {
  if (!conversation) return;
  logSkillChange(conversation, {
    skill,
    path: relative(skillsDir(profiles, profile), path),
    kept: kept ? relative(trashDir(profiles.home), kept) : null,
    hash: hashOf(path),
  });
}

export function loggedWrite(editor: SkillEditor, skill: string, path: string, write: () => void): void {
  const kept = editor.conversation && existsSync(path) ? placeInTrash(editor.profiles, path) : undefined;
  if (kept) cpSync(path, kept, { dereference: true });
  write();
  log(editor, skill, path, kept);
}

/** Returns where in the trash it now is. */
export function loggedRemoval(editor: SkillEditor, skill: string, path: string): string {
  const kept = moveToTrash(editor.profiles, path);
  log(editor, skill, path, kept);
  return kept;
}

/** False when the file has been changed again since, or what it replaced has left the trash. */
export function undoSkillChange(
  profiles: Profiles,
  history: History,
  change: SkillChange & { id: number },
): boolean {
  const root = skillsDir(profiles, history.profile);
  const path = join(root, change.path);
  const kept = change.kept && join(trashDir(profiles.home), change.kept);
  const now = hashOf(path);
  // What it wrote and somebody has deleted since is forgotten already.
  if (now !== null || change.hash === null) {
    if (now !== change.hash || (kept && !existsSync(kept))) return false;
    const isNewSkill = !kept && dirname(dirname(path)) === root && basename(path) === SKILL_FILE;
    if (now !== null) moveToTrash(profiles, isNewSkill ? dirname(path) : path);
    if (kept) {
      mkdirSync(dirname(path), { recursive: true });
      cpSync(kept, path, { recursive: true, verbatimSymlinks: true });
    }
  }
  dropSkillChange(history, change.id);
  profiles.changed();
  return true;
}
