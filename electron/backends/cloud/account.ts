import type { BackendSpec } from '#shared/backend.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';

/** Without this check an SDK would go on to look for somebody's key in files and the environment. */
export function requireSecret({ credentials, owner }: BackendSpec, name: string): string {
  const value = credentials[name];
  if (value) return value;
  throw new Refusal(
    `${owner.profile} has no secret ${name}. Add it in the agent's settings, or with: troupe -p ${owner.profile} secret set ${name}`,
    `${owner.profile} 没有密钥 ${name}。请在智能体设置中添加。`,
  );
}

/** For `catch`. */
export const noSandbox =
  (service: string) =>
  (error: unknown): never => {
    const { en, zh } = phraseOf(error);
    throw new Refusal(`${service} gave no sandbox: ${en}`, `${service} 未能提供沙盒：${zh}`);
  };

const SDK_VARIABLES = /^(MODAL_(SERVER_URL|ENVIRONMENT|PROFILE|CONFIG_PATH)|DAYTONA_(API_URL|TARGET))$/;

/** The SDKs read these from their own process. A worker without them would use another sandbox than its host. */
export const sdkEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => SDK_VARIABLES.test(name)));
