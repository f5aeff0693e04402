// The adapters, each loaded with its SDK when it is first needed, and what their failures mean to a person.
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { networkFaultIn } from '#network/faults.ts';
import { type Platform, PLATFORMS } from '#shared/gateway.ts';
import { type Phrase, phraseOf, Refusal, refusalOf } from '#shared/refusal.ts';
import type { Access, Adapter, Failure } from './adapter.ts';

const MODULES: Record<Platform, () => Promise<{ open(access: Access): Adapter }>> = {
  telegram: () => import('./telegram.ts'),
  slack: () => import('./slack.ts'),
  discord: () => import('./discord.ts'),
};

export const openAdapter = async (platform: Platform, access: Access): Promise<Adapter> =>
  (await MODULES[platform]()).open(access);

const MEANINGS: Record<Failure['kind'], (app: string, said: string) => Phrase> = {
  token: (app, said) => ({
    en: `${app} does not accept the token. Copy it again, or make a new one. (${said})`,
    zh: `${app} 不接受这个令牌。请重新复制，或新建一个。（${said}）`,
  }),
  conflict: (app, said) => ({
    en: `Another program is receiving this bot’s ${app} messages. Stop it, or use another bot. (${said})`,
    zh: `另一个程序正在接收这个机器人的 ${app} 消息。请停止它，或换一个机器人。（${said}）`,
  }),
  refused: (app, said) => ({ en: `${app} refused: ${said}`, zh: `${app} 拒绝了请求：${said}` }),
  limited: (app) => ({
    en: `${app} is limiting this bot’s rate. It has to wait a while, and nothing is lost.`,
    zh: `${app} 正在限制这个机器人的请求速率。需要稍等片刻，不会丢失任何内容。`,
  }),
  passing: (app, said) => ({
    en: `${app} cannot be reached just now. (${said})`,
    zh: `暂时无法连接 ${app}。（${said}）`,
  }),
};

/** A token can be part of an address, and so of an error. */
export function explain(profiles: Profiles, platform: Platform, { kind }: Failure, error: unknown): Phrase {
  const refusal = error instanceof Refusal ? error : networkFaultIn(error);
  if (refusal) return refusal.phrase;
  return MEANINGS[kind](PLATFORMS[platform].label, maskSecrets(profiles, phraseOf(error).en));
}

export async function identify(profiles: Profiles, platform: Platform, access: Access): Promise<string> {
  const adapter = await openAdapter(platform, access);
  return adapter.identify().catch((error: unknown) => {
    throw refusalOf(explain(profiles, platform, adapter.classify(error), error));
  });
}
