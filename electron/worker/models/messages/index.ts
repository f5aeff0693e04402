import Anthropic from '@anthropic-ai/sdk';
import { sdkOptions } from '../transport.ts';
import type { Address, Wire } from '../wire.ts';
import { readMessagesReply } from './reply.ts';
import { messagesRequest } from './request.ts';

const clientOf = (endpoint: Address): Anthropic =>
  new Anthropic({
    ...sdkOptions(endpoint, (key) => ({ 'x-api-key': key })),
    // People give the URL with or without /v1, and this SDK adds its own.
    baseURL: endpoint.baseUrl.replace(/\/v1\/?$/, ''),
    authToken: null,
    streamIdleTimeout: null,
  });

export const messagesWire: Wire = {
  async reply(endpoint, request, listener) {
    const events = await clientOf(endpoint).messages.create(messagesRequest(endpoint, request), {
      signal: listener.signal,
    });
    return readMessagesReply(events, listener);
  },
  async list(endpoint, signal) {
    const { data } = await clientOf(endpoint).models.list({ limit: 1000 }, { signal });
    return data.map(({ id }) => id);
  },
};
