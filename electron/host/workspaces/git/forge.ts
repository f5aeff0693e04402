// The site that hosts a repository, and the person's own program for it: `gh` or `glab`.
import type { Machine } from '#host/workspaces/folders/machine.ts';
import type { Phrase } from '#shared/refusal.ts';

export interface Site {
  /** With its scheme, and its port if that is the web's. */
  origin: string;
  /** The owner and the name, with any groups between them. */
  path: string;
}

/** Nothing for a remote that is a folder. A user name or token in the address is left out. */
export function siteOf(remote: string): Site | undefined {
  const [, host, rest] = /^(?:[^@/]+@)?([^:/\\]{2,}):(?!\/\/)\/?(.+)$/.exec(remote) ?? [];
  const url = URL.parse(host ? `ssh://${host}/${rest}` : remote);
  if (!url?.hostname) return undefined;
  // Each of these sites has a second name, for SSH on port 443.
  const name = url.hostname.replace(/^(alt)?ssh\.(?=(github\.com|gitlab\.com|bitbucket\.org)$)/, '');
  return {
    origin: /^https?:$/.test(url.protocol) ? url.origin : `https://${name}`,
    path: url.pathname.replace(/^\/+|(\.git)?\/*$/g, ''),
  };
}

export interface Branches {
  branch: string;
  into: string;
}

/** The page on which a person opens the request. Gitea and Forgejo have GitHub's, which so stands for any other site. */
export function compareLink({ origin, path }: Site, { branch, into }: Branches): string {
  const query = (values: Record<string, string>): string => new URLSearchParams(values).toString();
  const inPath = (name: string): string => name.split('/').map(encodeURIComponent).join('/');
  if (origin.includes('gitlab')) {
    const values = { 'merge_request[source_branch]': branch, 'merge_request[target_branch]': into };
    return `${origin}/${path}/-/merge_requests/new?${query(values)}`;
  }
  if (origin.endsWith('//bitbucket.org'))
    return `${origin}/${path}/pull-requests/new?${query({ source: branch, dest: into })}`;
  return `${origin}/${path}/compare/${inPath(into)}...${inPath(branch)}?expand=1`;
}

export interface Proposal extends Branches {
  title: string;
  body: string;
}

interface Client {
  program: string;
  /** In the name of a site that is surely its own. */
  brand: string;
  /** Prints the open requests of a branch as JSON, with their addresses under `link`. */
  list(site: Site, branch: string): string[];
  link: string;
  create(site: Site, proposal: Proposal): string[];
  /** The address in what `create` printed. */
  created: RegExp;
}

const mergeRequestsOf = ({ path }: Site): string => `projects/${encodeURIComponent(path)}/merge_requests`;

// Neither runs in the repository, where an agent may have left settings for it. `glab mr create` runs nowhere else,
// hence `glab api`. Each value is joined to its flag, so that none can be taken for another flag.
const CLIENTS: Client[] = [
  {
    program: 'gh',
    brand: 'github',
    list: ({ origin, path }, branch) => [
      'pr',
      'list',
      `--repo=${origin}/${path}`,
      `--head=${branch}`,
      '--json=url',
    ],
    link: 'url',
    create: ({ origin, path }, { branch, into, title, body }) => [
      'pr',
      'create',
      `--repo=${origin}/${path}`,
      `--head=${branch}`,
      `--base=${into}`,
      `--title=${title}`,
      `--body=${body}`,
    ],
    created: /^https?:\S+\/pull\/\d+$/m,
  },
  {
    program: 'glab',
    brand: 'gitlab',
    list: (site, branch) => [
      'api',
      `${mergeRequestsOf(site)}?state=opened&source_branch=${encodeURIComponent(branch)}`,
    ],
    link: 'web_url',
    create: (site, { branch, into, title, body }) => [
      'api',
      mergeRequestsOf(site),
      '--method=POST',
      ...Object.entries({ source_branch: branch, target_branch: into, title, description: body }).map(
        ([name, value]) => `--raw-field=${name}=${value}`,
      ),
    ],
    created: /(?<="web_url":\s*")[^"]+\/merge_requests\/\d+(?=")/,
  },
];

/** A site with a name of its own belongs to the program that is signed in to it. */
async function clientFor(run: Machine['run'], { origin }: Site): Promise<Client | undefined> {
  const branded = CLIENTS.find(({ brand }) => origin.includes(brand));
  if (branded) return (await run(branded.program, '--version')).ok ? branded : undefined;
  for (const client of CLIENTS)
    if ((await run(client.program, 'auth', 'status', `--hostname=${new URL(origin).host}`)).ok) return client;
  return undefined;
}

/** The branch's open request, which is made if there is none. Neither when the person has no program for the site. */
export async function openRequest(
  machine: Machine,
  site: Site,
  proposal: Proposal,
): Promise<{ url?: string; problem?: Phrase }> {
  const run = machine.runWith({ GITLAB_HOST: site.origin });
  const client = await clientFor(run, site);
  if (!client) return {};
  const { program } = client;
  const failed = (complaint: string): { problem: Phrase } => ({
    problem: {
      en: `${program} could not open the pull request: ${complaint}`,
      zh: `${program} 未能创建拉取请求：${complaint}`,
    },
  });
  const listed = await run(program, ...client.list(site, proposal.branch));
  if (!listed.ok) return failed(listed.output);
  // On another machine, the program's notices come mixed with its result.
  const open = JSON.parse(/^\[.*]$/m.exec(listed.output)?.[0] ?? '[]') as Record<string, string>[];
  const known = open[0]?.[client.link];
  if (known) return { url: known };
  const made = await run(program, ...client.create(site, proposal));
  const url = made.ok && client.created.exec(made.output)?.[0];
  return url ? { url } : failed(made.output);
}
