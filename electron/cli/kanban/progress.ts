// What `kanban run` shows while it works: a line for each event and, on a terminal, what each agent is doing.
import { styleText } from 'node:util';
import cliTruncate from 'cli-truncate';
import { createLogUpdate } from 'log-update';
import type { BoardState } from '#shared/api/board.ts';
import type { Task } from '#shared/board.ts';
import type { Activity } from '#shared/session.ts';
import { note, plain, say, table } from '../output.ts';

export interface Snapshot {
  state: BoardState;
  running: Task[];
  activities: Activity[];
}

export interface Progress {
  line(text: string): void;
  warn(this: void, text: string): void;
  /** Only where it would be seen. */
  update?(snapshot: Snapshot): void;
  end(): void;
}

function doingText(activity: Activity | undefined): string {
  switch (activity?.doing.kind) {
    case undefined:
      return 'starting';
    case 'thinking':
      return 'thinking';
    case 'waiting':
      return activity.doing.on.en;
    case 'subagents':
      return 'waiting for its subagents';
    case 'tool':
      return `${activity.doing.name} ${activity.doing.subject}`;
    case 'retry':
      return `trying again: ${activity.doing.reason.en}`;
  }
}

function statusLines({ state, running, activities }: Snapshot): string[] {
  const rows = running.map(({ id, assignee, title }) => [
    id,
    assignee ?? '',
    cliTruncate(plain(title), 32),
    doingText(activities.find(({ task }) => task === id)),
  ]);
  const count = `${running.length} running, ${state.open - running.length} waiting. Ctrl-C leaves; the work resumes later.`;
  return [...(rows.length > 0 ? table(rows).split('\n') : []), styleText('dim', count)];
}

function liveProgress(): Progress {
  // A hidden cursor would need a signal handler of its own to come back.
  const footer = createLogUpdate(process.stdout, { showCursor: true });
  let lines: string[] = [];
  const draw = (): void =>
    footer(['', ...lines.map((line) => cliTruncate(line, process.stdout.columns))].join('\n'));
  return {
    line(text) {
      footer.clear();
      say(text);
      draw();
    },
    warn(text) {
      footer.clear();
      note(text);
      draw();
    },
    update(snapshot) {
      lines = statusLines(snapshot);
      draw();
    },
    end() {
      lines = [];
      footer.clear();
    },
  };
}

export function showProgress(json: boolean): Progress {
  if (!json && process.stdout.isTTY) return liveProgress();
  return { line: json ? () => {} : say, warn: note, end() {} };
}
