// Finds the model servers that are running on this computer, for first run to offer.
import type { EdgesContext } from '#host/edges/context.ts';
import type { Result } from '#shared/api/index.ts';
import { providers } from '#shared/providers.ts';
import { connectionEndpoint } from './connection.ts';

/** As Ollama reads it: the scheme and the port may be left out, and 0.0.0.0 is where it listens, not where it is. */
function ollamaAddress(given: string): string | undefined {
  const url = URL.parse(given.includes('://') ? given : `http://${given.replace(/^:/, '127.0.0.1:')}`);
  if (!url) return undefined;
  if (!given.includes('://')) url.port ||= '11434';
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  return `${url.origin}/v1`;
}

/** `TROUPE_LOCAL_SERVERS` names the providers to look for, when it should not be all of them. */
export async function findLocalServers({
  profiles,
  workers,
}: EdgesContext): Promise<Result<'model.findLocal'>> {
  const { OLLAMA_HOST, TROUPE_LOCAL_SERVERS } = process.env;
  const wanted = Object.entries(providers).filter(
    ([name, { isLocal }]) => isLocal && (TROUPE_LOCAL_SERVERS?.split(',').includes(name) ?? true),
  );
  if (wanted.length === 0) return [];
  const found = await workers.borrow((worker) =>
    Promise.all(
      wanted.map(async ([provider]) => {
        const baseUrl = provider === 'ollama' && OLLAMA_HOST ? ollamaAddress(OLLAMA_HOST) : undefined;
        const endpoint = connectionEndpoint(profiles, { provider, baseUrl, key: { from: 'none' } }, 'any');
        const listed = await worker.listModels(endpoint);
        const models = listed.ok ? listed.value.filter((id) => !/embed/i.test(id)) : [];
        return { provider, baseUrl: endpoint.baseUrl, models };
      }),
    ),
  );
  return found.filter(({ models }) => models.length > 0);
}
