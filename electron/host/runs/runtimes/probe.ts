// Starts an agent's ACP program as one of its chats would, to learn whether it works and what it offers.
import { launchOf, notInstalled } from '#host/agents/adapters/launch.ts';
import { findAdapter } from '#host/agents/adapters/locate.ts';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { confine } from '#host/workspaces/sandbox/confine.ts';
import { chatTarget } from '#host/workspaces/targets/chat-target.ts';
import { backendSpec } from '#host/workspaces/targets/target.ts';
import type { RuntimeTest } from '#shared/api/runtimes.ts';
import { type Phrase, phraseOf, Refusal, unwrap } from '#shared/refusal.ts';
import { runtimeLabel } from '#shared/runtimes.ts';

export const hasNoRuntime = (profile: string): Refusal =>
  new Refusal(
    `${profile} runs on Troupe's own loop. Choose another runtime in its settings, or with: troupe -p ${profile} config set runtime.name NAME`,
    `${profile} 使用的是 Troupe 内置的引擎。请在它的设置中另选一个引擎。`,
  );

const signedOut = (profile: string, label: string): Phrase => ({
  en: `${label} is not signed in. Sign in from the agent's settings, or with: troupe -p ${profile} runtime login`,
  zh: `${label} 尚未登录。请在智能体设置中登录，或运行：troupe -p ${profile} runtime login`,
});

export async function testRuntime(host: RunsContext, profile: string): Promise<RuntimeTest> {
  const { profiles } = host;
  const { name, command } = profiles.settings(profile).runtime;
  if (!name) throw hasNoRuntime(profile);
  const label = runtimeLabel(name).en;
  const place = chatTarget(profiles, profile);
  if (place.settings.backend === 'local' && name !== 'custom' && !command && !findAdapter(name))
    return { state: 'not_installed', problem: notInstalled(name).phrase };
  try {
    const target = await confine(host, place, () => ({ work: `test-${profile}`, inputs: [] }));
    const launch = launchOf(profiles, profile, target.settings.backend);
    const { signedIn, ...info } = unwrap(
      await host.workers.borrow((worker) =>
        worker.probeAgent({ label, launch, backend: backendSpec(profiles, target) }),
      ),
    );
    return signedIn
      ? { state: 'ready', ...info }
      : { state: 'signed_out', problem: signedOut(profile, label) };
  } catch (error) {
    return { state: 'failed', problem: maskSecrets(profiles, phraseOf(error)) };
  }
}

/** Refuses, saying why, unless the program starts and is signed in. */
export async function requireWorking(
  host: RunsContext,
  profile: string,
): Promise<RuntimeTest & { state: 'ready' }> {
  const test = await testRuntime(host, profile);
  if (test.state === 'ready') return test;
  throw new Refusal(test.problem.en, test.problem.zh);
}
