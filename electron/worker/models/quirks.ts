// What an endpoint turned out to need. It is learnt from the server's refusal, once for each URL and model.
import type { ModelEndpoint } from '#shared/model.ts';
import type { Complaint } from './complaint.ts';

interface Quirks {
  /** The name of Chat Completions' output limit. */
  capName: 'max_tokens' | 'max_completion_tokens';
  asksForUsage: boolean;
  asksForThinking: boolean;
  asksForEncryptedReasoning: boolean;
  /** Some servers refuse a turn without `reasoning_content`, and others one with it. */
  passesReasoning: boolean;
  signsCalls: boolean;
  /** Gemini, Kimi and llama.cpp each take only a part of JSON Schema. */
  wantsPlainSchemas: boolean;
  /** Whether it is held to that maker's rules for turns and ids, under whatever name it is served. */
  isMistral: boolean;
  /** The server drops what does not fit its window, and says nothing. */
  truncates: boolean;
  /** The window that a local server has said it gives this model. */
  servedWindow?: number;
}

export type TunedEndpoint = ModelEndpoint & Quirks;

type Lesson = Partial<TunedEndpoint>;

const LESSONS: [RegExp, (match: RegExpExecArray) => Lesson][] = [
  [/max_tokens.*max_completion_tokens/, () => ({ capName: 'max_completion_tokens' })],
  [/v1\/responses/, () => ({ apiMode: 'responses' })],
  [/stream_options/, () => ({ asksForUsage: false })],
  [/reasoning_content.*(passed back|missing)|missing.*reasoning_content/i, () => ({ passesReasoning: true })],
  [/reasoning_content/, () => ({ passesReasoning: false })],
  [/missing a thought_signature/, () => ({ signsCalls: true })],
  [/encrypted content is not supported/i, () => ({ asksForEncryptedReasoning: false })],
  [/adaptive|reasoning[. ]summar|parameter: 'reasoning'/i, () => ({ asksForThinking: false })],
  [
    /function_declarations|moonshot flavored|JSON schema conversion failed/,
    () => ({ wantsPlainSchemas: true }),
  ],
  [
    /roles must alternate|role 'user' after role 'tool'|call ids? .*(length|len) (of )?9/i,
    () => ({ isMistral: true }),
  ],
  [/(?:max_tokens: \d+ >|can only afford) (\d+)/, ([, limit]) => ({ maxTokens: Number(limit) })],
];

const learnt = new Map<string, Lesson>();

const keyOf = ({ baseUrl, model, apiMode }: ModelEndpoint): string => `${apiMode} ${baseUrl} ${model}`;

export function tuned(endpoint: ModelEndpoint): TunedEndpoint {
  return {
    capName: 'max_tokens',
    asksForUsage: true,
    asksForThinking: true,
    asksForEncryptedReasoning: true,
    passesReasoning: ['deepseek', 'kimi', 'glm'].includes(endpoint.provider),
    signsCalls: endpoint.provider === 'gemini',
    wantsPlainSchemas: endpoint.provider === 'gemini' || /gemini/i.test(endpoint.model),
    isMistral: /stral/i.test(endpoint.model),
    truncates: endpoint.provider === 'ollama',
    ...endpoint,
    ...learnt.get(keyOf(endpoint)),
  };
}

export function remember(endpoint: ModelEndpoint, lesson: Lesson): void {
  learnt.set(keyOf(endpoint), { ...learnt.get(keyOf(endpoint)), ...lesson });
}

/** What to do differently from `sent`, if the complaint says. */
export function lessonOf({ text }: Complaint, sent: TunedEndpoint): Lesson | null {
  for (const [wording, learn] of LESSONS) {
    const match = wording.exec(text);
    if (!match) continue;
    const lesson = learn(match);
    const isNew = Object.entries(lesson).some(([name, value]) => sent[name as keyof Lesson] !== value);
    return isNew ? lesson : null;
  }
  return null;
}
