import { z } from 'zod';
import type { ToolSpec } from '../channel.ts';
import type { ToolDeclaration } from './declare.ts';

const schemas = new WeakMap<z.ZodType, Record<string, unknown>>();

/** Without the bounds that zod adds and no model needs: the host validates anyway, and every byte is paid for. */
function jsonSchemaOf(parameters: z.ZodType): Record<string, unknown> {
  const known = schemas.get(parameters);
  if (known) return known;
  const { $schema: _dialect, ...schema } = z.toJSONSchema(parameters, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      for (const key of [
        'minimum',
        'exclusiveMinimum',
        'minLength',
        'maxLength',
        'maxItems',
        'propertyNames',
      ])
        delete jsonSchema[key];
    },
  });
  schemas.set(parameters, schema);
  return schema;
}

/** A tool as a model is told of it. */
export const specOf = (
  name: string,
  { description, parameters, effect }: Pick<ToolDeclaration, 'description' | 'parameters' | 'effect'>,
): ToolSpec => ({ name, description, parameters: jsonSchemaOf(parameters), reads: effect === 'read' });
