// A profile's config.yaml. Unknown keys are kept, and `${NAME}` is expanded only where a value is used.
import { z } from 'zod';
import { approvalSettings } from './approvals.ts';
import { backendSettings, sshTarget } from './backend-settings.ts';
import { NO_CAP, parseCap, type Unit } from './budget.ts';
import { EXPECTED } from './expectations.ts';
import { gatewaySettings, platformSettings } from './gateway.ts';
import { mcpServerSettings } from './mcp.ts';
import { API_MODES, REASONING_EFFORTS } from './model.ts';
import { NO_PROXY, proxyUrl } from './network.ts';
import { runtimeSettings } from './runtimes.ts';
import { browserSettings, webSettings } from './web.ts';

const count = z.int().positive();
const seconds = z.number().positive().max(86_400);

export const USUAL_MAX_TURNS = 200;

/** As an `api_key`: send no key, even if the profile has one under the provider's name. */
export const NO_KEY = 'none';

/** What the API gives in place of a key that is written straight into config.yaml. */
export const MASK = '********';

const perMillion = z.number().nonnegative().optional();

export const modelSettings = z.looseObject({
  provider: z.string().optional(),
  default: z.string().optional(),
  base_url: z.string().optional(),
  api_key: z.string().optional(),
  context_length: count.optional(),
  api_mode: z.enum(API_MODES).optional(),
  max_tokens: count.optional(),
  reasoning_effort: z.enum(REASONING_EFFORTS).optional(),
  first_token_timeout: seconds.optional(),
  idle_timeout: seconds.optional(),
  price: z.looseObject({ input: perMillion, cached: perMillion, output: perMillion }).optional(),
});

export const terminalSettings = z.looseObject({
  backend: z.string().default('local'),
  cwd: z.string().optional(),
  /** Seconds. */
  timeout: z.number().positive().default(180),
  env_passthrough: z.array(z.string()).default([]),
  /** Unset, it is the home's, and else `auto`. */
  sandbox: z.union([z.literal('auto'), z.boolean()]).optional(),
  /** More paths that the sandbox may write, and hidden ones that it may read. */
  writable: z.array(z.string().trim().min(1)).default([]),
  readable: z.array(z.string().trim().min(1)).default([]),
  network: z.boolean().default(true),
  ...backendSettings,
  ssh_targets: z.record(z.string(), sshTarget).default({}),
});

const delegationSettings = z.looseObject({
  max_concurrent_children: count.default(3),
  max_spawn_depth: count.default(1),
  orchestrator_enabled: z.boolean().default(true),
  child_timeout: seconds.default(3600),
  /** Another model of the same provider. */
  model: z.string().optional(),
});

const kanbanSettings = z.looseObject({
  max_in_progress: count.default(8),
  max_in_progress_per_profile: count.optional(),
  failure_limit: count.default(3),
  /** How often an agent may send a task back before the person decides. */
  review_limit: count.default(3),
  /** How often an agent's "done" may fail its checks before the person decides. */
  check_limit: count.default(3),
  /** Seconds that one check may take. */
  check_timeout: seconds.default(600),
  /** Seconds, for a task with no limit of its own. */
  max_runtime: z.number().positive().default(14_400),
  /** Seconds without progress. */
  stall_timeout: seconds.default(900),
  /** How often an agent may add work to one goal, and how many tasks agents may make for it in all. */
  max_rounds: count.default(5),
  max_cards: count.default(40),
  orchestrator_profile: z.string().optional(),
});

const memorySettings = z.looseObject({
  memory_char_limit: count.default(2200),
  user_char_limit: count.default(1375),
  /** An external memory, beside the two files. */
  provider: z.string().optional(),
  honcho: z
    .looseObject({ base_url: z.string().optional(), workspace: z.string().default('troupe') })
    .prefault({}),
});

export const SECRET_STORES = ['file', 'keychain'] as const;

const dollars = z.number().positive();

const dailyCap = (unit: Unit, amount: z.ZodNumber, error: string): z.ZodType<number | typeof NO_CAP> =>
  z
    .unknown()
    .transform((value) => (typeof value === 'string' ? parseCap(value, unit) : value))
    .pipe(
      z.custom<number | typeof NO_CAP>((value) => value === NO_CAP || amount.safeParse(value).success, error),
    );

/** In the home's config.yaml, the daily caps are the team's, and the task caps everyone's default. */
const budgetSettings = z.looseObject({
  daily_tokens: dailyCap('tokens', count, EXPECTED.tokenCap.en).optional(),
  daily_cost: dailyCap('cost', dollars, EXPECTED.costCap.en).optional(),
  task_tokens: count.optional(),
  task_cost: dollars.optional(),
});

const networkSettings = z.looseObject({
  /** Unset, it is the environment's, and else the system's. */
  proxy: z
    .string()
    .refine((text) => text === NO_PROXY || text.includes('${') || proxyUrl(text), EXPECTED.proxy.en)
    .optional(),
  /** More hosts that are reached directly, written as in NO_PROXY. */
  no_proxy: z.string().optional(),
});

export const settings = z.looseObject({
  model: modelSettings.prefault({}),
  /** Tried in order when `model` fails. */
  fallback_providers: z.array(modelSettings).default([]),
  runtime: runtimeSettings.prefault({}),
  /** The agent that takes over a task when this one's quota or credit is spent. */
  fallback_agent: z.string().optional(),
  /** Unset means every toolset that is set up and on by default. */
  toolsets: z.array(z.string()).optional(),
  terminal: terminalSettings.prefault({}),
  delegation: delegationSettings.prefault({}),
  approvals: approvalSettings.prefault({}),
  web: webSettings.prefault({}),
  browser: browserSettings.prefault({}),
  mcp_servers: z.record(z.string(), mcpServerSettings).default({}),
  platforms: platformSettings.prefault({}),
  memory: memorySettings.prefault({}),
  skills: z.looseObject({ disabled: z.array(z.string()).default([]) }).prefault({}),
  /** Where a secret's value goes when it is saved. */
  secret_store: z.enum(SECRET_STORES).default('file'),
  budget: budgetSettings.prefault({}),
  /** `max_turns` is the most model calls in one run. Unset, it is the home's. */
  agent: z.looseObject({ max_turns: count.optional() }).prefault({}),
  /** Read from the home's config.yaml only. */
  kanban: kanbanSettings.prefault({}),
  gateway: gatewaySettings.prefault({}),
  network: networkSettings.prefault({}),
});

export type Settings = z.output<typeof settings>;
export type ModelSettings = z.output<typeof modelSettings>;
export type TerminalSettings = z.output<typeof terminalSettings>;
