import type { Interface } from 'node:readline';
import type { HostClient } from '#shared/api/index.ts';
import { phraseOf } from '#shared/refusal.ts';
import { note, say } from '../output.ts';
import type { ChatStream } from './stream.ts';

/**
 * While the agent only waits for its subagents, prompts for a line and sends it at once, within the same turn.
 * Returns a function that says of each line, in the order typed, whether it went that way.
 */
export function listenWhileDelegating(
  host: HostClient,
  lines: Interface,
  stream: ChatStream,
  session: () => string | undefined,
): () => boolean {
  const passedOn: boolean[] = [];
  let listening = false;
  let open = true;

  host.on((event) => {
    if (event.type !== 'activity.changed' || event.session !== session() || !open) return;
    if (listening) say('');
    listening = event.activity?.doing.kind === 'subagents';
    if (!listening) return;
    stream.endLine();
    say('Its subagents are at work. You can go on talking.');
    lines.prompt(true);
  });
  lines.on('close', () => (open = false));
  lines.on('line', (line) => {
    passedOn.push(listening);
    if (!listening) return;
    if (!line.trim()) return lines.prompt();
    listening = false;
    stream.send(line).catch((error: unknown) => note(phraseOf(error).en));
  });
  return () => passedOn.shift() ?? false;
}
