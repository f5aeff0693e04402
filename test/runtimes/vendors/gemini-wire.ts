// Gemini's wire format, served by putting each request to the scripted model as Chat Completions.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import OpenAI from 'openai';
import { onTestFinished } from 'vitest';

interface Content {
  role: 'user' | 'model';
  parts: {
    text?: string;
    thought?: boolean;
    functionCall?: { id: string; name: string; args: object };
    functionResponse?: { id: string; response: object };
  }[];
}

interface Body {
  systemInstruction?: Content;
  contents: Content[];
  tools?: { functionDeclarations?: { name: string }[] }[];
}

const textOf = (content?: Content) => content?.parts.map((it) => (it.thought ? '' : it.text)).join('') ?? '';

function messagesOf(content: Content): OpenAI.ChatCompletionMessageParam[] {
  const calls = content.parts
    .flatMap(({ functionCall }) => functionCall ?? [])
    .map(({ id, name, args }) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: JSON.stringify(args) },
    }));
  const results = content.parts
    .flatMap(({ functionResponse }) => functionResponse ?? [])
    .map(({ id, response }) => ({
      role: 'tool' as const,
      tool_call_id: id,
      content: JSON.stringify(response),
    }));
  const text = textOf(content);
  if (content.role === 'model') return [{ role: 'assistant', content: text, tool_calls: calls }];
  return text ? [...results, { role: 'user', content: text }] : results;
}

async function generate(client: OpenAI, model: string, { systemInstruction, contents, tools = [] }: Body) {
  const stream = client.chat.completions.stream({
    model,
    messages: [{ role: 'system', content: textOf(systemInstruction) }, ...contents.flatMap(messagesOf)],
    tools: tools
      .flatMap((it) => it.functionDeclarations ?? [])
      .map(({ name }) => ({ type: 'function', function: { name } })),
  });
  const { choices, usage } = await stream.finalChatCompletion();
  const { content, tool_calls: calls = [] } = choices[0]!.message;
  const thought: unknown = Reflect.get(choices[0]!.message, 'reasoning_content');
  const parts = [
    ...(thought ? [{ text: thought, thought: true }] : []),
    ...(content ? [{ text: content }] : []),
    ...calls.map(({ id, function: it }) => ({
      functionCall: { id, name: it.name, args: JSON.parse(it.arguments) },
    })),
  ];
  const usageMetadata = {
    promptTokenCount: usage!.prompt_tokens,
    cachedContentTokenCount: usage!.prompt_tokens_details!.cached_tokens,
    candidatesTokenCount: usage!.completion_tokens,
  };
  // Gemini reads a thought only from the start of a chunk.
  return parts.map((part, at) => {
    const isLast = at === parts.length - 1;
    const candidate = { content: { role: 'model', parts: [part] }, ...(isLast && { finishReason: 'STOP' }) };
    return { candidates: [candidate], ...(isLast && { usageMetadata }) };
  });
}

/** Gives the address for Gemini. `baseURL` is the scripted model's. */
export async function serveGeminiWire(baseURL: string): Promise<string> {
  const client = new OpenAI({ baseURL, apiKey: 'key-of-gemini', maxRetries: 0 });
  const server = createServer(async (request, response) => {
    try {
      const [, model = '', method] = /models\/(.*):(\w+)/.exec(request.url!)!;
      const chunks = await generate(client, model, (await json(request)) as Body);
      if (method !== 'streamGenerateContent') response.end(JSON.stringify(chunks.at(-1)));
      else response.end(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join(''));
    } catch (error) {
      const code = error instanceof OpenAI.APIError ? (error.status ?? 400) : 400;
      response.writeHead(code, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ error: { code, message: String(error) } }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
