// The ways in from outside: the HTTP API and the chat apps.
import { z } from 'zod';
import { EXPECTED } from './expectations.ts';
import { DEFAULT_PROFILE } from './profile.ts';

export const PLATFORM_NAMES = ['telegram', 'slack', 'discord'] as const;
export type Platform = (typeof PLATFORM_NAMES)[number];

/** An agent has a bot on a platform when it has these secrets. */
export const PLATFORMS: Record<Platform, { label: string; secrets: string[] }> = {
  telegram: { label: 'Telegram', secrets: ['TELEGRAM_BOT_TOKEN'] },
  slack: { label: 'Slack', secrets: ['SLACK_BOT_TOKEN', 'SLACK_APP_TOKEN'] },
  discord: { label: 'Discord', secrets: ['DISCORD_BOT_TOKEN'] },
};

/** What a command begins with. Slack keeps a leading slash for itself. */
export const commandMark = (platform: Platform): string => (platform === 'slack' ? '!' : '/');

export const API_KEY = 'API_SERVER_KEY';

/** YAML reads a bare id as a number, which is too coarse for Discord's. */
const id = z.union([z.string(), z.int().transform(String)], EXPECTED.quotedId.en).optional();

export const profileRoute = z.object({
  /** For the person who reads the file. */
  name: z.string().optional(),
  platform: z.enum(PLATFORM_NAMES),
  guild_id: id,
  chat_id: id,
  thread_id: id,
  profile: z.string(),
  /** Whose bot the route is for. */
  bot_profile: z.string().default(DEFAULT_PROFILE),
});

export type ProfileRoute = z.output<typeof profileRoute>;

export const gatewaySettings = z.looseObject({
  multiplex_profiles: z.boolean().default(true),
  profile_routes: z.array(profileRoute).default([]),
  /** Of what Troupe itself says in a chat app. */
  language: z.enum(['en', 'zh']).default('en'),
  api: z
    .looseObject({
      enabled: z.boolean().default(false),
      host: z.string().min(1).default('127.0.0.1'),
      port: z.int().min(0).max(65_535).default(8642),
      allowed_hosts: z.array(z.string()).default([]),
      allowed_origins: z.array(z.string()).default([]),
    })
    .prefault({}),
});

export type GatewaySettings = z.output<typeof gatewaySettings>;

export const platformAddress = z.url({ protocol: /^https?$/ });

const platform = z
  .looseObject({ enabled: z.boolean().default(true), base_url: platformAddress.optional() })
  .prefault({});

export const platformSettings = z.looseObject({
  /** Off, nothing from outside reaches the agent. */
  enabled: z.boolean().default(true),
  telegram: platform,
  slack: platform,
  discord: platform,
});
