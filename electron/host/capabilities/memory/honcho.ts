// Honcho as a memory provider. Each profile is one peer, and recalls only what that peer has seen of the person.
import { PERSON } from '#shared/profile.ts';
import { NO_KEY } from '#shared/settings.ts';
import { clipped } from '#shared/text.ts';
import type { OpenProvider } from './provider.ts';

const HOSTED = 'https://api.honcho.dev';
const TIMEOUT_MS = 5000;

// Honcho's own limits.
const MESSAGE_CHARACTERS = 25_000;
const MESSAGES_PER_CALL = 100;

export const openHoncho: OpenProvider = async (peer, { honcho }, secrets) => {
  const { Honcho } = await import('@honcho-ai/sdk');
  // The SDK fills whatever is left out from process.env.
  const client = new Honcho({
    apiKey: secrets.HONCHO_API_KEY || NO_KEY,
    baseURL: honcho.base_url || HOSTED,
    workspaceId: honcho.workspace,
    timeout: TIMEOUT_MS,
    maxRetries: 0,
  });

  return {
    async recall(topic) {
      const [agent] = await Promise.all([client.peer(peer), client.peer(PERSON)]);
      const { peerCard, representation } = await agent.context({ target: PERSON, searchQuery: topic });
      return [...(peerCard ?? []), representation ?? ''].join('\n').trim();
    },

    async record(session, said) {
      const stored = await client.session(`${peer}-${session}`, {
        peers: [
          [peer, { observeMe: false, observeOthers: true }],
          [PERSON, { observeMe: true, observeOthers: false }],
        ],
      });
      const messages = said.map(({ by, text }) => ({
        peerId: by === 'person' ? PERSON : peer,
        content: clipped(text, MESSAGE_CHARACTERS),
      }));
      while (messages.length > 0) await stored.addMessages(messages.splice(0, MESSAGES_PER_CALL));
    },
  };
};
