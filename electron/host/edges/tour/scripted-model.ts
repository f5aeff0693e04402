// A real model API on loopback whose answers come from a function. The tour and the tests use it.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { phraseOf } from '#shared/refusal.ts';
import { withoutSituation } from '#shared/situation.ts';
import { pairingFault } from './pairing.ts';
import { perform, sendJson } from './perform.ts';
import type { Script, ScriptedRequest } from './script.ts';
import { vendorFault } from './vendor-rules.ts';
import { chatWire } from './wires/chat.ts';
import { messagesWire } from './wires/messages.ts';
import { responsesWire } from './wires/responses.ts';
import type { ServedWire } from './wires/wire.ts';

export type { Script, ScriptedRequest, Turn } from './script.ts';

export interface ScriptedModel {
  /** Ends in /v1. */
  url: string;
  /** Every model call that passed the key check, oldest first. */
  requests: ScriptedRequest[];
  close(): Promise<void>;
}

const wires: Record<string, ServedWire> = {
  '/v1/chat/completions': chatWire,
  '/v1/responses': responsesWire,
  '/v1/messages': messagesWire,
};

function refuse(response: ServerResponse, status: number, message: string, code: string | null = null): void {
  sendJson(response, status, { error: { message, type: 'invalid_request_error', param: null, code } });
}

function keyOf({ headers }: IncomingMessage): string | null {
  return headers.authorization?.replace(/^Bearer /, '') ?? headers['x-api-key']?.toString() ?? null;
}

export async function startScriptedModel(
  script: Script,
  { keys, models = ['scripted'] }: { keys?: string[]; models?: string[] } = {},
): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const closed = new Promise<void>((resolve) => response.once('close', resolve));
    const raw = await readText(incoming);
    const path = new URL(incoming.url ?? '/', 'http://scripted').pathname;
    const key = keyOf(incoming);
    if (keys && !keys.includes(key ?? '')) {
      return refuse(response, 401, `Incorrect API key provided: ${key ?? ''}.`, 'invalid_api_key');
    }
    if (path === '/v1/models') {
      return sendJson(response, 200, { object: 'list', data: models.map((id) => ({ id, object: 'model' })) });
    }
    const wire = wires[path];
    if (!wire) return refuse(response, 404, `Invalid URL (${incoming.method} ${path})`);

    const body: unknown = JSON.parse(raw);
    const conversation = wire.read(body as never);
    const messages = conversation.messages.map(({ role, text, calls }) => ({
      role,
      text: withoutSituation(text),
      ...(calls?.length && { calls: calls.map((call) => ({ name: call.name, arguments: call.arguments })) }),
    }));
    const step = messages.filter(({ role }) => role === 'assistant').length;
    const request = { ...conversation, messages, key, step, path, body, raw, closed };
    requests.push(request);

    const fault = pairingFault(conversation.messages) ?? vendorFault(request, conversation);
    if (fault) return refuse(response, 400, fault);
    await perform(await script(request), wire, request, response);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: unknown) => {
      // A 400 is not retried, so a script's own mistake shows at once.
      if (response.headersSent) response.destroy();
      else refuse(response, 400, `The script failed: ${phraseOf(error).en}`);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
