import type { z } from 'zod';

/** A tool's one declaration. The model's JSON Schema, validation and the implementation's types come from it. */
export interface ToolDeclaration<Parameters extends z.ZodType = z.ZodType> {
  /** `task` is no setting: a task run always has those tools, and no other run does. */
  toolset: string;
  /** Short, because every byte is paid for on every call. */
  description: string;
  parameters: Parameters;
  /** It changes nothing, so calls in one batch may overlap. */
  reads?: boolean;
  /** What a call is about, for its line in the app. */
  subject?(args: z.output<Parameters>): string;
}

export const tool = <Parameters extends z.ZodType>(
  declaration: ToolDeclaration<Parameters>,
): ToolDeclaration<Parameters> => declaration;

export type ArgsOf<Tool> = Tool extends ToolDeclaration<infer Parameters> ? z.output<Parameters> : never;
