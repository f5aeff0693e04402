import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '#shared/project.ts';
import { type Phrase, refusalOf } from '#shared/refusal.ts';
import { asWord } from '#shared/text.ts';

export const isMissing = ({ path, repository }: Project): boolean =>
  !existsSync(path) || (repository !== null && !existsSync(join(repository, '.git')));

export const describeMissing = ({ name, path }: Project): Phrase => ({
  en: `The project ${name} is no longer at ${path}. Give its folder under Projects, or run: troupe project edit ${asWord(name)} --path FOLDER`,
  zh: `项目 ${name} 已不在 ${path}。请在“项目”中重新指定它的文件夹。`,
});

export function requirePresent(project: Project): Project {
  if (isMissing(project)) throw refusalOf(describeMissing(project));
  return project;
}
