import type { ToolDisplay } from '#shared/session.ts';

const PATCH_CHARACTERS = 200_000;
const DIFF_MS = 500;

/** A unified diff for the app, or nothing when the change is too large to show. */
export async function diffDisplay(
  path: string,
  before: string,
  after: string,
): Promise<ToolDisplay | undefined> {
  const { createPatch, FILE_HEADERS_ONLY } = await import('diff');
  const options = { context: 3, timeout: DIFF_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createPatch(path, before, after, undefined, undefined, options);
  return patch && patch.length <= PATCH_CHARACTERS ? { kind: 'diff', path, patch } : undefined;
}
