// What each server offered when it was last asked, kept so that a session begins without starting any.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { placeholdersIn } from '#host/agents/secrets/placeholders.ts';
import { fileReader, parseState, writeState } from '#host/base/files/text-file.ts';
import { nextSlice } from '#host/base/utils/slices.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { isSandboxed, type McpOffer, type McpTool } from '#shared/mcp.ts';
import { answerOf, type Phrase, refusalOf, unwrap } from '#shared/refusal.ts';
import { mcpEndpoint, serverSettings, targetOf } from './endpoint.ts';
import { accessToken, noteChallenge, signInWords } from './grants.ts';

/** How long new sessions go without a server that has never answered, before one waits for it again. */
const RETRY_MS = 5 * 60_000;

const listing = z.object({
  /** Stands for the settings that the server was reached with. */
  fingerprint: z.string(),
  checkedAt: z.number(),
  tools: z.array(z.custom<McpTool>()),
  leftOut: z.array(z.string()).default([]),
  problem: z.custom<Phrase | null>(),
});

type Listing = z.output<typeof listing>;

const byServer = z.record(z.string(), listing);

const readStored = fileReader((text) => parseState(text, byServer));

const fileOf = (profiles: Profiles, profile: string): string => join(profiles.dir(profile), 'mcp-tools.json');

function fingerprintOf(profiles: Profiles, profile: string, name: string): string {
  const settings = serverSettings(profiles, profile, name);
  const target = targetOf(settings);
  // So that a server which failed for want of a secret is asked again once it has it.
  const missing = placeholdersIn(target).filter((secret) => !(secret in profiles.secrets(profile)));
  return hash('sha256', JSON.stringify([target, missing, ...(isSandboxed(settings) ? ['sandbox'] : [])]));
}

/** By server. One whose settings have changed since it was asked has none. */
export function readListings(profiles: Profiles, profile: string): Map<string, Listing> {
  const names = Object.keys(profiles.settings(profile).mcp_servers);
  if (names.length === 0) return new Map();
  const stored = Object.entries(readStored(fileOf(profiles, profile)) ?? {});
  return new Map(
    stored.filter(
      ([name, { fingerprint }]) =>
        names.includes(name) && fingerprint === fingerprintOf(profiles, profile, name),
    ),
  );
}

async function askForTools(
  host: CapabilitiesContext,
  profile: string,
  name: string,
  rejected?: string,
): Promise<McpOffer> {
  const { profiles, workers } = host;
  const endpoint = await mcpEndpoint(host, profile, name);
  const token = await accessToken(profiles, profile, name, rejected);
  const offer = unwrap(await workers.borrow((worker) => worker.listMcpTools(endpoint, token)));
  if (!('challenge' in offer)) return offer;
  if (token && !rejected) return askForTools(host, profile, name, token);
  noteChallenge(profiles, profile, name, offer.challenge);
  throw refusalOf(signInWords(name));
}

/** Asks a server for its tools. If it fails, the reason is kept beside the tools that it had. */
export async function refreshListing(
  host: CapabilitiesContext,
  profile: string,
  name: string,
): Promise<void> {
  const { profiles } = host;
  const fingerprint = fingerprintOf(profiles, profile, name);
  // Many servers may be asked at once. Each takes a worker's start, and then a writing of the whole file.
  await nextSlice();
  const answer = await answerOf(() => askForTools(host, profile, name));
  await nextSlice();
  const listings = readListings(profiles, profile);
  const last = listings.get(name);
  // The settings changed meanwhile, and the server that they now name has answered first.
  if (last && last.fingerprint !== fingerprint) return;
  if (answer.ok && last?.problem) noteChallenge(profiles, profile, name, undefined);
  const outcome = answer.ok
    ? { ...answer.value, problem: null }
    : { tools: last?.tools ?? [], leftOut: last?.leftOut ?? [], problem: answer.error };
  listings.set(name, { fingerprint, checkedAt: Date.now(), ...maskSecrets(profiles, outcome) });
  writeState(fileOf(profiles, profile), Object.fromEntries(listings));
  profiles.changed();
}

/** The servers that a new session should wait for: those added by hand, cloned or imported, and never heard from. */
export function unheardServers(profiles: Profiles, profile: string): string[] {
  const listings = readListings(profiles, profile);
  return Object.entries(profiles.settings(profile).mcp_servers).flatMap(([name, { enabled }]) => {
    const last = listings.get(name);
    const isDue =
      !last || (last.problem && last.tools.length === 0 && Math.abs(Date.now() - last.checkedAt) > RETRY_MS);
    return enabled && isDue ? name : [];
  });
}
