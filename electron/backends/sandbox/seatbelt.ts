// macOS's sandbox, through Anthropic's sandbox-runtime, which writes the Seatbelt profile. It has no namespaces: each
// shell is wrapped by itself, and a path that Linux would replace is hidden.
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { inForce, isWithin, type SandboxPolicy } from '#shared/sandbox.ts';

/** The library opens either everything, Unix sockets included, or only this computer. So its rule is widened instead. */
const ONLY_HERE = '(allow network-outbound (remote ip "localhost:*"))';

const ANYWHERE = '(allow network-outbound (remote ip "*:*"))';

const NAME_LOOKUP = '/private/var/run/mDNSResponder';

/** A shell command that runs `command` under the policy. */
export function underSeatbelt({ rules, network }: SandboxPolicy, command: string): string {
  const all = inForce(rules).map((rule) => (rule.source ? { ...rule, access: 'none' } : rule));
  const pathsWith = (...wanted: string[]): string[] =>
    all.filter(({ access }) => wanted.includes(access)).map(({ path }) => path);
  const writable = pathsWith('write');
  const wrapped = wrapCommandWithSandboxMacOS({
    command,
    binShell: '/bin/sh',
    // The other lists take their paths for patterns.
    readConfig: {
      denyOnly: [],
      literalDenyOnly: pathsWith('none'),
      literalAllowWithinDeny: pathsWith('read', 'write'),
    },
    writeConfig: {
      allowOnly: [],
      denyWithinAllow: [],
      literalAllowOnly: writable,
      // A denial wins over every allowance, so a hidden folder that holds a writable one is not listed.
      literalDenyWithinAllow: pathsWith('read', 'none').filter(
        (path) => !writable.some((it) => isWithin(path, it)),
      ),
    },
    needsNetworkRestriction: true,
    allowLocalBinding: true,
    allowUnixSockets: [
      ...writable,
      ...pathsWith('read').filter((path) => path.endsWith('.sock')),
      ...(network ? [NAME_LOOKUP] : []),
    ],
    // Go's programs check certificates through a system service.
    enableWeakerNetworkIsolation: network,
    allowPty: true,
    // The policy guards the person's repository. One that the agent makes is its own.
    allowGitConfig: true,
  });
  return network ? wrapped.replace(ONLY_HERE, ANYWHERE) : wrapped;
}
