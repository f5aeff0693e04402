// What the vendors refuse in a request, so that the scripted model refuses it too. A model's name says whose it is.
import type { ScriptedRequest } from './script.ts';
import type { Conversation } from './wires/wire.ts';

type Schema = Record<string, unknown>;

interface Declared {
  name?: string;
  parameters?: Schema;
  input_schema?: Schema;
  function?: Declared;
}

const MAX_OPENAI_TOOLS = 128;

function schemasIn(schema: unknown): unknown[] {
  const { properties = {}, items = [], anyOf = [] } = Object(schema) as Schema;
  return [schema, ...[Object.values(Object(properties) as Schema), items, anyOf].flat().flatMap(schemasIn)];
}

function schemaFault(schema: Schema, model: string): string | undefined {
  const combined = ['anyOf', 'oneOf', 'allOf'].find((keyword) => keyword in schema);
  if (combined) return `does not support ${combined} at the top level`;
  for (const inner of schemasIn(schema)) {
    if (typeof inner !== 'object') return 'a schema must be an object';
    const { type, items, properties = {}, ...rest } = inner as Schema;
    if (type === 'array' && !items) return 'array schema missing items';
    if (/kimi/.test(model) && !type === !rest.anyOf) return 'type is not defined, or stands beside anyOf';
    if (!/gemini/.test(model)) continue;
    if (Array.isArray(rest.enum) && rest.enum.includes('')) return 'enum[0]: cannot be empty';
    if (type === 'object' && Object.keys(properties as Schema).length === 0)
      return 'properties: should be non-empty for OBJECT type';
    const unknown = ['$ref', 'const', 'additionalProperties', 'propertyNames'].find((it) => it in rest);
    if (unknown) return `Unknown name "${unknown}"`;
  }
  return undefined;
}

function toolsFault({ path, model, body }: ScriptedRequest): string | undefined {
  const { tools = [] } = body as { tools?: Declared[] };
  const [isAnthropic, isGemini] = [path.endsWith('/messages'), /gemini/.test(model)];
  if (!isAnthropic && tools.length > MAX_OPENAI_TOOLS) return "Invalid 'tools': array too long.";
  for (const [at, tool] of tools.entries()) {
    const { name = 'built-in', parameters, input_schema: schema = parameters } = tool.function ?? tool;
    if (!/^[\w-]{1,64}$/.test(name)) return `Invalid 'tools[${at}].name': string does not match pattern.`;
    const fault = schema && schemaFault(schema, model);
    if (fault && /kimi/.test(model))
      return `tools.function.parameters is not a valid moonshot flavored json schema: ${fault}`;
    if (fault && isGemini) return `tools[0].function_declarations[${at}].parameters: ${fault}`;
    if (fault)
      return isAnthropic
        ? `tools.${at}.custom.input_schema: ${fault}`
        : `Invalid schema for function '${name}': ${fault}`;
  }
  return undefined;
}

function mistralFault({ messages }: Conversation): string | undefined {
  for (const [at, { role, answers }] of messages.entries()) {
    const before = messages[at - 1]?.role;
    if (role === 'user' && before === 'tool') return "Unexpected role 'user' after role 'tool'";
    if (role === 'user' && before === 'user')
      return 'Conversation roles must alternate user/assistant/user/assistant/...';
    if (answers && !/^[a-z\d]{9}$/i.test(answers))
      return `Tool call id was ${answers} but must be a-z, A-Z, 0-9, with a length of 9.`;
  }
  return undefined;
}

export const vendorFault = (request: ScriptedRequest, conversation: Conversation): string | undefined =>
  toolsFault(request) ?? (/mistral/.test(request.model) ? mistralFault(conversation) : undefined);
