// Fits a tool's JSON Schema to what providers accept. One that they refuse fails the whole request, not just its tool.
import { isRecord, type Json } from './json.ts';

/** References are spelled out only this deep, since a schema may refer to itself. */
const MAX_NESTED_REFERENCES = 4;

/** The keywords that every server takes. Which of the others Gemini refuses keeps changing. */
const PLAIN_KEYWORDS =
  /^(type|description|enum|nullable|properties|required|items|anyOf|minimum|maximum|m(in|ax)(Items|Length))$/;

const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** The schema with `change` applied to each schema directly inside it. `true` and `false` become `{}`. */
function mapInner(schema: Json, change: (inner: Json) => Json): Json {
  const one = (inner: unknown): Json => change(isRecord(inner) ? inner : {});
  const changed = Object.entries(schema).map(([keyword, value]): [string, unknown] => {
    if (/^(properties|\$defs|definitions)$/.test(keyword) && isRecord(value))
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, it]) => [name, one(it)]))];
    if (/^(any|one|all)Of$/.test(keyword) && Array.isArray(value)) return [keyword, value.map(one)];
    // An older draft gave a tuple as a list of items.
    if (keyword === 'items') return [keyword, one(Array.isArray(value) ? { anyOf: value } : value)];
    return [keyword, value];
  });
  return Object.fromEntries(changed);
}

export function withoutReferences(root: Json): Json {
  function inlined(given: Json, depth: number): Json {
    const { $ref, $defs: _, definitions: __, ...schema } = given;
    if (typeof $ref !== 'string' || depth === MAX_NESTED_REFERENCES)
      return mapInner(schema, (inner) => inlined(inner, depth));
    const steps = $ref.split('/').slice(1);
    const target = steps.reduce<unknown>((at, step) => (Object(at) as Json)[step], root);
    return inlined({ ...(isRecord(target) && target), ...schema }, depth + 1);
  }
  return inlined(root, 0);
}

/** The schemas of which a value has to fit one. */
export function branchesOf({ anyOf, oneOf, ...shared }: Json): Json[] {
  const branches = listOf(anyOf ?? oneOf);
  return branches.length > 0 ? branches.flatMap((it) => branchesOf({ ...shared, ...it })) : [shared];
}

/** Every provider wants one plain object at the top. It gets the properties of every branch, and the tool checks the rest. */
function asOneObject(schema: Json): Json {
  const { anyOf, oneOf, allOf, not: _, enum: __, ...own } = schema;
  const choices = listOf(anyOf ?? oneOf).map(asOneObject);
  const always = [own, ...listOf(allOf).map(asOneObject)];
  const requiredBy = ({ required }: Json): string[] => (Array.isArray(required) ? required : []);
  const inEveryChoice = choices
    .flatMap(requiredBy)
    .filter((it) => choices.every((choice) => requiredBy(choice).includes(it)));
  const required = [...new Set([...always.flatMap(requiredBy), ...inEveryChoice])];
  const entries = [...always, ...choices].flatMap(({ properties }) =>
    Object.entries(Object(properties) as Json),
  );
  const properties = Map.groupBy(entries, ([name]) => name)
    .entries()
    .map(([name, all]) => {
      const distinct = [...new Map(all.map(([, it]) => [JSON.stringify(it), it])).values()];
      return [name, distinct.length > 1 ? { anyOf: distinct } : distinct[0]];
    });
  return {
    ...own,
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}

/** OpenAI refuses an array that does not say what it holds. */
const withItems = (schema: Json): Json =>
  mapInner([schema.type].flat().includes('array') ? { items: {}, ...schema } : schema, withItems);

function plain(given: Json): Json {
  const { oneOf, allOf: _, const: only, ...schema }: Json = { ...listOf(given.allOf)[0], ...given };
  const types = [schema.type ?? []].flat().filter((type) => type !== 'null');
  const branches = listOf(schema.anyOf ?? oneOf).filter(({ type }) => type !== 'null');
  const about = (more: string): string => [schema.description, more].filter(Boolean).join(' ');
  if (branches.length > 1) return { description: schema.description, anyOf: branches.map(plain) };
  if (branches[0]) return plain({ ...schema, anyOf: undefined, ...branches[0] });

  const names = Object.keys(Object(schema.properties) as Json);
  // Gemini has no object of any shape. Such a value comes back as JSON in a string, which `withTypedArguments` opens.
  if (types[0] === 'object' && names.length === 0)
    return { type: 'string', description: about('(A JSON object, written as a string.)') };
  const values = only === undefined ? schema.enum : [only];
  const words = [values].flat().filter((it) => typeof it === 'string' && it !== '');
  const type = types[0] ?? (names.length > 0 ? 'object' : 'string');
  const fitted = {
    ...schema,
    type,
    required: Array.isArray(schema.required) ? schema.required.filter((it) => names.includes(it)) : undefined,
    ...(Array.isArray(values) &&
      (type === 'string'
        ? { enum: words.length > 0 ? words : undefined }
        : { enum: undefined, description: about(`(One of ${values.join(', ')}.)`) })),
  };
  return mapInner(
    Object.fromEntries(Object.entries(fitted).filter(([it]) => PLAIN_KEYWORDS.test(it))),
    plain,
  );
}

function fit(given: Json, isPlain: boolean): Json | undefined {
  const { $schema: _, ...schema } = given;
  const hasReferenceAtTop = [schema, ...listOf(schema.anyOf ?? schema.oneOf ?? schema.allOf)].some(
    (it) => it.$ref,
  );
  const fitted = withItems(asOneObject(isPlain || hasReferenceAtTop ? withoutReferences(schema) : schema));
  if (!isPlain) return fitted;
  return Object.keys(fitted.properties as Json).length > 0 ? plain(fitted) : undefined;
}

/** Every request of a run has the same tools. */
const known = { plain: new WeakMap<Json, Json | undefined>(), other: new WeakMap<Json, Json | undefined>() };

/** Undefined where the provider wants a tool without parameters to have no schema. */
export function fitSchema(given: Json, isPlain: boolean): Json | undefined {
  const fitted = isPlain ? known.plain : known.other;
  if (!fitted.has(given)) fitted.set(given, fit(given, isPlain));
  return fitted.get(given);
}
