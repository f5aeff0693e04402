import { z } from 'zod';
import type { RequestedCall } from '#shared/session.ts';
import { clipped, squeezed } from '#shared/text.ts';
import type { Action } from '#shared/tools/declare.ts';
import { toolDeclarations } from '#shared/tools/index.ts';

const SUBJECT_LENGTH = 200;

const jsonObject = z.record(z.string(), z.unknown());

/** Arguments that may be run, or what to tell the model. */
export function parseCall(
  call: Pick<RequestedCall, 'name' | 'arguments'>,
): { args: unknown } | { problem: string } {
  let json: unknown;
  try {
    // Models send null for a parameter that they mean to leave out. To an MCP server it may mean something.
    const sent = jsonObject.parse(JSON.parse(call.arguments.trim() || '{}'));
    json = Object.fromEntries(
      Object.entries(sent).filter(([, value]) => value !== null || !toolDeclarations.has(call.name)),
    );
  } catch {
    return {
      problem: 'Not run: the arguments are not a JSON object. They may have been cut off; send less at once.',
    };
  }
  const parsed = (toolDeclarations.get(call.name)?.parameters ?? z.unknown()).safeParse(json);
  return parsed.success
    ? { args: parsed.data }
    : { problem: `Not run: the arguments are wrong.\n${z.prettifyError(parsed.error)}` };
}

/** The subject of an MCP server's tool, whose parameters Troupe does not know. */
const plainValues = (args: unknown): string =>
  Object.values(Object(args))
    .filter((value) => typeof value !== 'object')
    .join(' ');

export function subjectOf(call: RequestedCall): string {
  const parsed = parseCall(call);
  const declared = toolDeclarations.get(call.name) ?? { subject: plainValues };
  const subject = 'args' in parsed ? declared.subject?.(parsed.args) : undefined;
  return clipped(squeezed(subject ?? ''), SUBJECT_LENGTH);
}

/** What a stored call of a built-in tool did, or would do. */
export function actionOfCall(call: RequestedCall): Action | undefined {
  const parsed = parseCall(call);
  return 'args' in parsed ? toolDeclarations.get(call.name)?.action(parsed.args) : undefined;
}
