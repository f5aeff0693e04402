import { client, RequestError } from '@agentclientprotocol/sdk/unstable';
import { withBackend } from '#backends/index.ts';
import type { AcpWorkerFunctions, AgentInfo } from '#shared/acp.ts';
import { AUTH_REQUIRED, connect, isSignedOut, optionsOf } from './connect.ts';

type ProbeSpec = Parameters<AcpWorkerFunctions['probeAgent']>[0];

export const probeAgent = ({ label, launch, backend: spec }: ProbeSpec): Promise<AgentInfo> =>
  withBackend(spec, async (backend) => {
    const connection = await connect({ label, launch, backend, client: client(), capabilities: {} });
    const { agent, declared, promptly } = connection;
    const about = { name: declared.agentInfo?.name ?? null, version: declared.agentInfo?.version ?? null };
    try {
      const cwd = await backend.resolve('.');
      const session = await promptly(agent.request('session/new', { cwd, mcpServers: [] }));
      return { ...about, signedIn: !(await isSignedOut(connection)), options: optionsOf(session) };
    } catch (error) {
      if (error instanceof RequestError && error.code === AUTH_REQUIRED)
        return { ...about, signedIn: false, options: [] };
      throw error;
    } finally {
      await connection.close();
    }
  });
