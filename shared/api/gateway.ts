import { z } from 'zod';
import { type GatewaySettings, type Platform, platformAddress, PLATFORM_NAMES } from '../gateway.ts';
import type { Phrase } from '../refusal.ts';
import { act, read, write } from './method.ts';

export interface BotStatus {
  profile: string;
  platform: Platform;
  /** `idle` is switched on, but neither the app nor a gateway is running. */
  state: 'off' | 'idle' | 'connecting' | 'connected' | 'failed';
  /** What the platform calls it. */
  name: string | null;
  /** Why it is not connected, or why its last message was not sent. */
  problem: Phrase | null;
}

/** Somebody who may talk to a bot, or has asked to. */
export interface Pairing {
  /** Whose bot. */
  profile: string;
  platform: Platform;
  user: string;
  name: string;
  /** The id of their direct chat with the bot. */
  chat: string;
  /** Whether that chat gets the whole team's Inbox. At most one does. */
  inbox: boolean;
  /** Null once approved. */
  code: string | null;
  expiresAt: number | null;
}

export interface GatewayStatus {
  /** Whether `troupe gateway run` is, beside the app or not. */
  running: boolean;
  pid: number | null;
  home: string;
  dispatching: boolean;
  /** Whether the host is the app or a gateway, which are the two that listen. */
  serving: boolean;
  settings: GatewaySettings;
  /** `profiles` have a key. */
  api: { url: string | null; problem: Phrase | null; profiles: string[] };
  bots: BotStatus[];
  pairings: Pairing[];
  /** Agents whose channels are switched off. */
  stopped: string[];
  /** The session that each chat is in now, by its key. */
  chats: { key: string; profile: string; session: string }[];
}

const bot = { profile: z.string(), platform: z.enum(PLATFORM_NAMES) };

export const gatewayApi = {
  'gateway.status': read({}).returns<GatewayStatus>(),
  /** Asks the gateway with this process id to leave. */
  'gateway.stop': act({ pid: z.int() }).returns<null>(),
  /** Asks the platform who the bot is, and answers with its name. */
  'gateway.test': act(bot).returns<string>(),
  /** Saves a bot's tokens, in the order of the platform's secrets, once the platform has accepted them. */
  'gateway.connect': act({
    ...bot,
    tokens: z.array(z.string().trim()),
    /** Saved with them. Null is the platform's own address; left out, the saved one stays. */
    baseUrl: platformAddress.nullable().optional(),
  }).returns<string>(),
  /** Deletes a bot's tokens. */
  'gateway.disconnect': act(bot).returns<null>(),
  /** Replaces the agent's API key with a random one. This is the only time that it is shown. */
  'gateway.newKey': act({ profile: z.string() }).returns<string>(),
  'gateway.pair': write({ code: z.string().trim().min(1).max(100) }).returns<Pairing>(),
  /** Sends the team's Inbox to a paired user's direct chat, in place of any other. Null sends it nowhere. */
  'gateway.inbox': write({ to: z.object({ ...bot, user: z.string() }).nullable() }).returns<Pairing | null>(),
  /** Also turns down a request. */
  'gateway.unpair': write({ ...bot, user: z.string() }).returns<Pairing>(),
};
