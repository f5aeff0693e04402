// What a tool call came to, as the app, the command line and an export all say it.
import type { ToolCall, ToolResult } from './session.ts';

/** Nothing for a call that did its job. */
export const mishapOf = (result: ToolResult | null): ToolResult['cause'] | 'failed' =>
  result?.isError ? (result.cause ?? 'failed') : undefined;

/** What the person said in answer to the call, and to what. */
export const answerTo = ({
  result,
  subject,
}: ToolCall): { question: string; text: string; isForm?: true } | undefined =>
  result?.display?.kind === 'answer' ? { question: subject, ...result.display } : undefined;
