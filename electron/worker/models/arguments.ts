// Models send "30" for 30, and a list as JSON inside a string. What the tool's schema leaves no doubt about is put right.
import { isDeepStrictEqual } from 'node:util';
import type { ToolSpec } from '#shared/channel.ts';
import type { RequestedCall } from '#shared/session.ts';
import { isRecord, type Json, jsonOf } from './json.ts';
import { branchesOf, withoutReferences } from './schemas.ts';

function isOfType(value: unknown, { type }: Json): boolean {
  const own = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  return [type ?? own].flat().some((it) => it === own || (it === 'integer' && Number.isInteger(value)));
}

/** The value as it was sent, and then what else it may have been meant as, such as Python's `True`. */
function readingsOf(value: unknown): unknown[] {
  if (typeof value === 'string')
    return [value, jsonOf(value.replace(/^\s*[a-z]+\s*$/i, (word) => word.toLowerCase())), [value]];
  // A larger number has lost digits on its way here.
  return Number.isSafeInteger(value) || typeof value === 'boolean' ? [value, String(value)] : [value];
}

function fitted(sent: unknown, schema: unknown): unknown {
  if (!isRecord(schema)) return sent;
  const branches = branchesOf(schema);
  for (const value of readingsOf(sent)) {
    const fitting = branches.filter((branch) => value !== undefined && isOfType(value, branch));
    if (fitting.length === 0) continue;
    if (Array.isArray(value))
      return value.map((item) => fitted(item, { anyOf: fitting.map((it) => it.items ?? {}) }));
    if (!isRecord(value)) return value;
    const schemaOf = (name: string): Json => ({
      anyOf: fitting.flatMap(({ properties }) => (isRecord(properties) && properties[name]) || []),
    });
    return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, fitted(it, schemaOf(name))]));
  }
  return sent;
}

export function withTypedArguments(call: RequestedCall, tools: ToolSpec[]): RequestedCall {
  const tool = tools.find(({ name }) => name === call.name);
  const sent = jsonOf(call.arguments);
  if (!tool || sent === undefined) return call;
  const meant = fitted(sent, { type: 'object', ...withoutReferences(tool.parameters) });
  return isDeepStrictEqual(meant, sent) ? call : { ...call, arguments: JSON.stringify(meant) };
}
