// What a chat changed in its folder, turn by turn.
import type { Handlers } from '#host/base/handlers.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { chatChangesApi } from '#shared/api/workspaces.ts';
import { Refusal } from '#shared/refusal.ts';

function unchanged(): never {
  throw new Refusal('This chat has changed no files.', '这段对话没有改动任何文件。');
}

export const chatChangesHandlers: Handlers<typeof chatChangesApi, WorkContext> = {
  'session.changes': () => [],
  'session.diff': unchanged,
  'session.undoChoices': unchanged,
  'session.undo': unchanged,
  'session.redo': unchanged,
};
